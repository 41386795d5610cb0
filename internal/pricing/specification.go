package pricing

import _ "embed"

// Specification describes Pricing2Yaml and how it is solved, in Markdown, for a person or a model.
//
//go:embed specification.md
var Specification string

// SpecificationURI is where an MCP server offers its Specification.
const SpecificationURI = "resource://pricing/specification"
