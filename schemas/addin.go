package schemas

// WordHost is the Word in which the add-in runs. What an add-in can do depends on it.
type WordHost struct {
	// Platform is an Office.PlatformType, such as "PC", "Mac" or "OfficeOnline".
	Platform string `json:"platform"`
	// Sets are its requirement sets beyond WordApi 1.4, such as "WordApi 1.5" and "WordApiDesktop 1.2".
	Sets []string `json:"sets,omitempty"`
}
