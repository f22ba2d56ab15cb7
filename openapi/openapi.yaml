openapi: 3.1.0
info:
  title: sidechat
  version: 0.1.0
  description: >-
    The HTTP side of sidechat. openrpc.json describes the methods and events that travel over /rpc.
  license:
    name: MIT
    identifier: MIT
servers:
  - url: http://127.0.0.1:7878
security:
  - token: []

paths:
  /rpc:
    get:
      operationId: openSocket
      summary: Opens a WebSocket with one JSON-RPC 2.0 message or batch in each text message.
      description: >-
        A browser cannot set Authorization, so it offers the subprotocols `sidechat` and
        `bearer.TOKEN` (percent-encoded), and the server selects `sidechat`. Close codes: 1003 a
        binary message, 1008 the token expired, 1009 a message over 16 MiB, 1012 the server is
        stopping, 1013 the client fell behind.
      responses:
        "101": { description: The socket is open. }
        "400": { $ref: "#/components/responses/Refusal" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "503": { $ref: "#/components/responses/Overloaded" }
    post:
      operationId: call
      summary: Makes one call or a batch, without events.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - $ref: "#/components/schemas/Request"
                - { type: array, minItems: 1, maxItems: 100, items: { $ref: "#/components/schemas/Request" } }
      responses:
        "200":
          description: The reply, also when it is a JSON-RPC error.
          content:
            application/json:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/Reply"
                  - { type: array, minItems: 1, items: { $ref: "#/components/schemas/Reply" } }
        "204": { description: The body held only notifications. }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
        "413": { $ref: "#/components/responses/Refusal" }
        "503": { $ref: "#/components/responses/Overloaded" }
    options:
      operationId: preflight
      summary: Answers a browser's CORS preflight.
      security: []
      responses:
        "204": { description: The origin may call. }
        "403": { $ref: "#/components/responses/Forbidden" }
  /:
    get:
      operationId: page
      summary: The control UI. It reads its token from the address's fragment, `#token=…`.
      security: []
      responses:
        "200": { description: The page., content: { text/html: {} } }
  /sidechat.js:
    get:
      operationId: rail
      summary: The embeddable rail, as one ES module.
      security: []
      responses:
        "200": { description: The module., content: { text/javascript: {} } }
  /healthz:
    get:
      operationId: health
      summary: Says whether the server takes questions.
      security: []
      responses:
        "200": { description: It is serving. }
        "503": { description: It is stopping. }
  /metrics:
    get:
      operationId: metrics
      summary: Prometheus metrics. Needs the access token itself.
      responses:
        "200": { description: The metrics., content: { text/plain: {} } }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "403": { $ref: "#/components/responses/Forbidden" }
  /chat/discord:
    post:
      operationId: discord
      summary: Discord's interactions endpoint, if Discord is configured. Signed with Ed25519.
      security: []
      responses:
        "200": { description: The interaction's first response. }
        "400": { description: The body is not an interaction. }
        "401": { description: The signature is wrong. }
        "413": { description: The body is too large. }
  /chat/whatsapp:
    get:
      operationId: whatsappHandshake
      summary: The WhatsApp webhook's handshake, if WhatsApp is configured.
      security: []
      responses:
        "200": { description: The challenge. }
        "403": { description: The verify token is wrong. }
    post:
      operationId: whatsapp
      summary: The WhatsApp webhook. Signed in X-Hub-Signature-256.
      security: []
      responses:
        "200": { description: The update was taken. }
        "400": { description: The body is not an update. }
        "401": { description: The signature is wrong. }
        "413": { description: The body is too large. }
        "503": { description: The update was not taken and should be sent again. }

webhooks:
  history:
    get:
      operationId: history
      summary: What sidechat asks of a host for the session `http:ID`.
      description: >-
        `GET {--history-url}/{ID, percent-encoded}`, with SIDECHAT_HISTORY_TOKEN as a bearer token.
        Any answer but 200 and 404, a redirect included, is history_unavailable.
      parameters:
        - name: after
          in: query
          description: The cursor of the last reply. The reply to it holds only what is new.
          schema: { type: string }
      responses:
        "200":
          description: The history.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/History" }
        "404": { description: There is no such session. }

components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: The access token, or an HS256 JWT signed with it that has sub, exp, sessions and scope.
  responses:
    Refusal:
      description: The text says what is wrong with the request.
      content: { text/plain: {} }
    Unauthorized:
      description: The token is missing, wrong or expired.
      content: { text/plain: {} }
    Forbidden:
      description: The Origin is neither allowed nor the server's own, or the token is not enough.
      content: { text/plain: {} }
    Overloaded:
      description: There is no room just now. Retry-After says when to try again.
      content: { text/plain: {} }
  schemas:
    Request:
      type: object
      required: [jsonrpc, method]
      properties:
        jsonrpc: { const: "2.0" }
        id: { type: [string, number, "null"] }
        method: { type: string }
        params: { type: object }
    Reply:
      type: object
      required: [jsonrpc, id]
      properties:
        jsonrpc: { const: "2.0" }
        id: { type: [string, number, "null"] }
        result: {}
        error:
          type: object
          required: [code, message]
          properties:
            code: { type: integer }
            message: { type: string }
            data: { $ref: "openrpc.json#/components/schemas/ErrorData" }
    History:
      type: object
      required: [messages]
      properties:
        messages:
          type: array
          items: { $ref: "openrpc.json#/components/schemas/HostMessage" }
        epoch:
          type: [string, number]
          description: A change means that the conversation started afresh, and clears its threads and notes.
        cursor:
          type: [string, number]
          description: Without one, the reply is the whole history.
        title: { type: string }
        model: { type: string }
        running: { type: boolean }
        workspace: { type: string }
