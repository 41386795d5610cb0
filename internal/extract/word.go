package extract

func (b *builder) word(string, []byte, Options) error { return ErrUnsupported }
