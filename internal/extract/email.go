package extract

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jhillyerd/enmime/v2"

	"docket/internal/fault"
	"docket/internal/files"
)

// maxForwards is how deep emails attached to emails are followed.
const maxForwards = 8

// email gives the headers and the body, then each attachment under its name.
func (b *builder) email(ctx context.Context, data []byte, opts Options) error {
	if opts.depth++; opts.depth > maxForwards {
		return fmt.Errorf("it is attached within more than %d other emails", maxForwards)
	}
	if bytes.HasPrefix(data, []byte("\xef\xbb\xbf")) || bytes.IndexByte(data[:min(len(data), 4)], 0) >= 0 {
		data = []byte(files.Text(data)) // saved again by an editor
	}
	parser := enmime.NewParser(enmime.DisableTextConversion(true), enmime.SkipMalformedParts(true), enmime.DisableCharacterDetection(true))
	message, err := parser.ReadEnvelope(bytes.NewReader(data))
	if err != nil {
		return fmt.Errorf("reading the email: %w", err)
	}
	text, err := emailBody(ctx, message)
	if err != nil {
		return err
	}
	if err := b.add("", text); err != nil {
		return err
	}
	for _, problem := range message.Errors {
		if problem.Severe {
			b.notef("part of the email could not be read: %s", problem.Detail)
		}
	}
	for _, part := range slices.Concat(message.Attachments, message.Inlines, message.OtherParts) {
		if err := b.attachment(ctx, part, opts); err != nil {
			return err
		}
	}
	return nil
}

func emailBody(ctx context.Context, message *enmime.Envelope) (string, error) {
	var text strings.Builder
	for _, header := range []string{"From", "To", "Cc", "Bcc", "Date", "Subject"} {
		if value := message.GetHeader(header); value != "" {
			fmt.Fprintf(&text, "%s: %s\n", header, files.Text([]byte(value)))
		}
	}
	body := files.Text([]byte(message.Text))
	if strings.TrimSpace(body) == "" {
		var err error
		if body, err = htmlText(ctx, files.Text([]byte(message.HTML))); err != nil {
			return "", err
		}
	}
	return text.String() + "\n" + body, nil
}

// attachment adds an attached file's text, or a note on why it has none.
func (b *builder) attachment(ctx context.Context, part *enmime.Part, opts Options) error {
	name := part.FileName
	if part.ContentType == "message/rfc822" {
		name = strings.TrimSuffix(cmp.Or(name, "message"), ".eml") + ".eml"
	} else if name == "" && part.Disposition != "attachment" {
		return nil // the body itself, or a logo in it
	}
	name = cmp.Or(name, "unnamed")
	doc, err := File(ctx, name, part.Content, opts)
	if fault.IsInput(err) {
		b.notef("attachment %v", err)
		return nil
	} else if err != nil {
		return err
	}
	for _, note := range doc.Notes {
		b.notef("attachment %s: %s", name, note)
	}
	for _, section := range doc.Sections {
		place := "attachment " + name
		if section.Place != "" {
			place += ", " + section.Place
		}
		if err := b.add(place, section.Text); err != nil {
			return err
		}
	}
	return nil
}
