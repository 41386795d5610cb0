# A model-written sample. Relaybox is not a real product.
syntaxVersion: '3.1'
saasName: Relaybox
version: '2025'
createdAt: '2025-03-01'
currency: EUR
billing:
  monthly: 1
  annual: 0.9
variables:
  perThousand: 0.9
  volumeDiscount: {small: 0, large: 0.25}
features:
  emailApi:
    description: Send email through an API or SMTP.
    valueType: BOOLEAN
    defaultValue: true
    type: INTEGRATION
    integrationType: API
  templates:
    description: Keep and version message templates.
    valueType: BOOLEAN
    defaultValue: false
    type: DOMAIN
  dedicatedIp:
    description: Send from an address that nobody else uses.
    valueType: BOOLEAN
    defaultValue: false
    type: DOMAIN
  ipWarmUp:
    description: Raise the volume on a new address step by step.
    valueType: BOOLEAN
    defaultValue: false
    type: AUTOMATION
    automationType: TASK_AUTOMATION
  samlLogin:
    description: Single sign-on for the dashboard.
    valueType: BOOLEAN
    defaultValue: false
    type: INTEGRATION
    integrationType: IDENTITY_PROVIDER
  deliverabilityAdvice:
    description: A specialist reviews why mail is not arriving.
    valueType: BOOLEAN
    defaultValue: false
    type: SUPPORT
usageLimits:
  emails:
    description: Messages sent each month.
    valueType: NUMERIC
    defaultValue: 3_000
    unit: email
    type: RENEWABLE
    linkedFeatures: [emailApi]
  logRetention:
    description: How long delivery logs are kept.
    valueType: NUMERIC
    defaultValue: 3
    unit: day
    type: NON_RENEWABLE
plans:
  DEVELOPER:
    price: 0
    unit: /month
  GROWTH:
    price: 29
    unit: /month
    features:
      templates: {value: true}
    usageLimits:
      emails: {value: 50_000}
      logRetention: {value: 7}
  SCALE:
    price: 149
    unit: /month
    features:
      templates: {value: true}
      samlLogin: {value: true}
    usageLimits:
      emails: {value: 300_000}
      logRetention: {value: 30}
addOns:
  emails10k:
    description: 10,000 more messages a month.
    price: "10 * #perThousand * (1 - #volumeDiscount.small)"
    unit: /month
    availableFor: [GROWTH, SCALE]
    usageLimitsExtensions:
      emails: {value: 10_000}
  emails100k:
    description: 100,000 more messages a month.
    price: "100 * #perThousand * (1 - #volumeDiscount.large)"
    unit: /month
    availableFor: [GROWTH, SCALE]
    usageLimitsExtensions:
      emails: {value: 100_000}
  ownAddress:
    price: 40
    unit: /month
    availableFor: [GROWTH, SCALE]
    features:
      dedicatedIp: {value: true}
  warmUp:
    price: 120
    unit: one-time payment
    availableFor: [GROWTH, SCALE]
    dependsOn: [ownAddress]
    features:
      ipWarmUp: {value: true}
  logs90Days:
    price: 20
    unit: /month
    excludes: [logsOneYear]
    usageLimits:
      logRetention: {value: 90}
  logsOneYear:
    price: 55
    unit: /month
    excludes: [logs90Days]
    usageLimits:
      logRetention: {value: 365}
  expertReview:
    price: Contact Sales
    availableFor: [SCALE]
    features:
      deliverabilityAdvice: {value: true}
