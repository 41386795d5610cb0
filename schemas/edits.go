package schemas

// EditKind says what an Edit did.
type EditKind string

// The kinds of edit that are tracked changes.
const (
	EditReplace         EditKind = "replace" // words were inserted, deleted or replaced
	EditInsertParagraph EditKind = "insert_paragraph"
	EditDeleteParagraph EditKind = "delete_paragraph"
	EditMove            EditKind = "move"
	EditSplit           EditKind = "split"
	EditJoin            EditKind = "join"
	EditFormat          EditKind = "format"
	EditInsertRow       EditKind = "insert_row"
	EditDeleteRow       EditKind = "delete_row"
	EditInsertColumn    EditKind = "insert_column"
	EditDeleteColumn    EditKind = "delete_column"
)

// The kinds of edit that Word does not show as tracked changes.
const (
	EditComment EditKind = "comment"
	EditReply   EditKind = "reply"
	EditResolve EditKind = "resolve_comment"
	EditAccept  EditKind = "accept_change"
	EditReject  EditKind = "reject_change"
	// EditUnbind is a content control that was unlinked from its data, so that
	// Word keeps the edit of its text.
	EditUnbind EditKind = "unbind_control"
)

// Edit is what one tool call did to one paragraph, row or column, as the
// document now stands against the file that was opened.
type Edit struct {
	Kind EditKind `json:"kind"`
	// Story is body, header, footer, footnote, endnote, comment or textbox.
	Story string `json:"story"`
	// Paragraph is the paragraph's id, and Clause its list number in full, such as "4.2(a)".
	Paragraph string `json:"paragraph"`
	Clause    string `json:"clause,omitempty"`
	// Index counts the paragraphs of the story that came before it in the file
	// that was opened, with those in tables and without those in text boxes.
	Index int `json:"index"`
	// Before and After are the paragraph's whole text without and with every edit.
	// The paragraphs of a row, column or move are joined by " | ".
	Before string `json:"before"`
	After  string `json:"after"`
	// Hunks are the words that this edit changed.
	Hunks []Hunk `json:"hunks,omitempty"`
	// Detail says in words what the other fields cannot, such as "bold".
	Detail string `json:"detail,omitempty"`
	// Comment is in the document, for anyone to read. Reason is not.
	Comment string `json:"comment,omitempty"`
	Reason  string `json:"reason,omitempty"`
	// Changes are the w:id values of the edit's revisions in the redline, or of
	// the earlier ones that it accepted or rejected.
	Changes []string `json:"changes,omitempty"`
	// CommentID is the comment that the edit added, replied to or resolved.
	CommentID string `json:"comment_id,omitempty"`
	// Sources are the caller's labels for the tool calls behind it, such as playbook rules' ids.
	Sources []string `json:"sources,omitempty"`
}

// Hunk replaces Old with New, at Offset characters (code points) into an Edit's Before.
type Hunk struct {
	Offset int    `json:"offset"`
	Old    string `json:"old"`
	New    string `json:"new"`
}

// Paragraph is one paragraph of a document as plain text.
type Paragraph struct {
	ID    string `json:"id"`
	Story string `json:"story"`
	Style string `json:"style"`
	// Marker is the list number as Word shows it. It is not part of Text.
	Marker string `json:"marker"`
	Text   string `json:"text"`
}
