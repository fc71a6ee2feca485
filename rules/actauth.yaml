- name: web-search-allowed
  scope: "*/*"
  tool: web_search
  decision: allow
- name: web-fetch-allowed
  scope: "*/*"
  tool: web_fetch
  decision: allow
- name: read-artifact-allowed
  scope: "*/*"
  tool: read_artifact
  decision: allow
- name: extract-structured-allowed
  scope: "*/*"
  tool: extract_structured
  decision: allow
# It writes only to the kit's own store.
- name: research-state-allowed
  scope: "*/*"
  tool: research_state
  decision: allow
# The model chooses its headers and body, so a person should see them first.
- name: http-request-asks
  scope: "*/*"
  tool: http_request
  decision: ask
