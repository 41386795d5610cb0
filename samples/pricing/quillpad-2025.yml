# A model-written sample. Quillpad is not a real product.
syntaxVersion: '3.1'
saasName: Quillpad
version: '2025'
createdAt: '2025-01-15'
currency: USD
billing:
  monthly: 1
  annual: 0.8
tags: [Writing, Security, Support]
features:
  documents:
    description: Write and share documents.
    valueType: BOOLEAN
    defaultValue: true
    type: DOMAIN
    tag: Writing
  versionHistory:
    description: See and restore earlier versions of a document.
    valueType: BOOLEAN
    defaultValue: false
    type: DOMAIN
    tag: Writing
  eSignatures:
    description: Send a document to be signed.
    valueType: BOOLEAN
    defaultValue: false
    type: DOMAIN
    tag: Writing
  writingAssistant:
    description: Suggest wording and summarise documents.
    valueType: BOOLEAN
    defaultValue: false
    type: AUTOMATION
    automationType: BOT
    tag: Writing
  singleSignOn:
    description: Sign in through the company's identity provider, with SAML.
    valueType: BOOLEAN
    defaultValue: false
    type: INTEGRATION
    integrationType: IDENTITY_PROVIDER
    tag: Security
  auditLog:
    description: A record of who opened and changed each document.
    valueType: BOOLEAN
    defaultValue: false
    type: MANAGEMENT
    tag: Security
  dataResidency:
    description: Choose the region in which documents are stored.
    valueType: BOOLEAN
    defaultValue: false
    type: GUARANTEE
    tag: Security
  support:
    description: How to reach the support team.
    valueType: TEXT
    defaultValue: None
    type: SUPPORT
    tag: Support
usageLimits:
  maxUsers:
    description: People in the workspace.
    valueType: NUMERIC
    defaultValue: 3
    unit: user
    type: NON_RENEWABLE
  storage:
    description: Space for documents and attachments.
    valueType: NUMERIC
    defaultValue: 5
    unit: GB
    type: NON_RENEWABLE
    linkedFeatures: [documents]
  signatureRequests:
    description: Documents sent to be signed each month.
    valueType: NUMERIC
    defaultValue: 0
    unit: request
    type: RENEWABLE
    period: {value: 1, unit: MONTH}
    linkedFeatures: [eSignatures]
plans:
  FREE:
    description: For trying it out.
    price: 0
    unit: user/month
  TEAM:
    description: For small teams.
    price: 9
    unit: user/month
    features:
      versionHistory: {value: true}
      support: {value: Email}
    usageLimits:
      maxUsers: {value: 25}
      storage: {value: 100}
  BUSINESS:
    description: For companies that need control over access.
    price: 18
    unit: user/month
    features:
      versionHistory: {value: true}
      eSignatures: {value: true}
      singleSignOn: {value: true}
      auditLog: {value: true}
      support: {value: Email and chat}
    usageLimits:
      maxUsers: {value: 250}
      storage: {value: 1000}
      signatureRequests: {value: 50}
  ENTERPRISE:
    description: For large or regulated companies.
    price: Contact Sales
    unit: user/month
    features:
      versionHistory: {value: true}
      eSignatures: {value: true}
      writingAssistant: {value: true}
      singleSignOn: {value: true}
      auditLog: {value: true}
      dataResidency: {value: true}
      support: {value: A named contact}
    usageLimits:
      maxUsers: {value: .inf}
      storage: {value: .inf}
      signatureRequests: {value: .inf}
addOns:
  extraStorage:
    description: 50 GB more.
    price: 5
    unit: /month
    availableFor: [TEAM, BUSINESS]
    usageLimitsExtensions:
      storage: {value: 50}
    subscriptionConstraints: {minQuantity: 1, maxQuantity: 40, quantityStep: 1}
  securityPack:
    description: Single sign-on and the audit log.
    price: 4
    unit: user/month
    availableFor: [TEAM]
    features:
      singleSignOn: {value: true}
      auditLog: {value: true}
  assistant:
    description: The writing assistant.
    price: 6
    unit: user/month
    availableFor: [TEAM, BUSINESS]
    features:
      writingAssistant: {value: true}
  extraSignatures:
    description: 25 more signature requests a month.
    price: 15
    unit: /month
    availableFor: [BUSINESS]
    usageLimitsExtensions:
      signatureRequests: {value: 25}
