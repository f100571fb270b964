package studio

// The page edits UTF-8 with plain line ends. Saving gives a file its own form back.

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/statetree-go/statetree/internal/syntax"
)

var (
	errEncoding = errors.New("the file is not valid UTF-8 or UTF-16: save it as UTF-8")
	errZeroByte = errors.New("the file has zero bytes, as UTF-16 does without a byte order mark: save it as UTF-8")
)

const byteOrderMark = "\ufeff"

func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte(byteOrderMark)):
		return unicode.UTF8BOM
	default:
		return unicode.UTF8
	}
}

// toUTF8 fails for bytes that saving would not give back. The text is still fit to be shown.
func toUTF8(data []byte) (string, error) {
	form := encodingOf(data)
	text, err := form.NewDecoder().Bytes(data)
	if err != nil {
		return "", errEncoding
	}
	if back, err := form.NewEncoder().Bytes(text); err != nil || !bytes.Equal(back, data) {
		return string(text), errEncoding
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return strings.ReplaceAll(string(text), "\x00", ""), errZeroByte
	}
	return string(text), nil
}

func decode(data []byte) (string, error) {
	text, err := toUTF8(data)
	_, text = cutMarks(text)
	return syntax.PlainLineEnds(text), err
}

// cutMarks takes off the further marks that a file gets from being converted twice.
func cutMarks(text string) (marks, rest string) {
	rest = strings.TrimLeft(text, byteOrderMark)
	return text[:len(text)-len(rest)], rest
}

// encodeLike is the inverse of decode, for a text that was edited from old.
func encodeLike(old []byte, text string) ([]byte, error) {
	before, err := toUTF8(old)
	if err != nil {
		return nil, err
	}
	if !utf8.ValidString(text) {
		return nil, errEncoding
	}
	marks, before := cutMarks(before)
	return encodingOf(old).NewEncoder().Bytes([]byte(marks + syntax.RestoreLineEnds(before, text)))
}
