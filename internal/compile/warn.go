package compile

// warn reports what is legal but is probably not meant.
func (b *builder) warn() {}
