package diag

// Flat is a problem as plain data, with the fields of the public Problem.
type Flat struct {
	File         string
	Line, Column int
	Code         string
	Message      string
	Remedy       string
	Source       string
	Warning      bool
}

// Flat copies the problem out of its file.
func (p *Problem) Flat() Flat {
	return Flat{p.Pos.FileName(), p.Pos.Line, p.Pos.Column, p.Code, p.Message, p.Remedy, p.Pos.File.Line(p.Pos.Line), p.Warning}
}
