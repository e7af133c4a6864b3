- id: json-city
  category: json
  group: city-record
  prompt: |-
    Extract the details from the text as JSON. Reply with the JSON object only, in this form:
    {"city": "...", "country": "..."}

    Text: Lisbon is the capital of Portugal.
  values:
    city: Lisbon
    country: Portugal
  rule: json-extraction

- id: json-city-de
  category: json
  group: city-record
  prompt: |-
    Übertrage die Angaben aus dem Text in JSON. Antworte nur mit dem JSON-Objekt in dieser Form:
    {"stadt": "...", "land": "..."}

    Text: Lissabon ist die Hauptstadt von Portugal.
  values:
    stadt: Lissabon
    land: Portugal
  rule: json-extraction

- id: json-book
  category: json
  prompt: |-
    Extract the details from the text as JSON. Reply with the JSON object only, in this form:
    {"title": "...", "author": "...", "year": "..."}

    Text: The novel Frankenstein by Mary Shelley was first published in 1818.
  values:
    title: Frankenstein
    author: Mary Shelley
    year: "1818"
  rule: json-extraction

- id: json-order
  category: json
  prompt: |-
    Extract the details from the text as JSON. Reply with the JSON object only, in this form:
    {"order_number": "...", "quantity": "...", "city": "..."}

    Text: Order 00417 is for 3 keyboards, to be delivered to Dublin.
  values:
    order_number: "00417"
    quantity: "3"
    city: Dublin
  rule: json-extraction

- id: json-release
  category: json
  prompt: |-
    Extract the details from the text as JSON. Reply with the JSON object only, in this form:
    {"package": "...", "new_version": "...", "license": "..."}

    Text: Version 1.10 of the package tidyfeed replaces version 1.9. It is published under the MIT license.
  values:
    package: tidyfeed
    new_version: "1.10"
    license: MIT
  rule: json-extraction

- id: json-contact
  category: json
  prompt: |-
    Extract the details from the text as JSON. Reply with the JSON object only, in this form:
    {"email": "...", "current_city": "..."}

    Text: For questions, write to help@example.org. Our office moved from Bristol to Leeds last year.
  values:
    email: help@example.org
    current_city: Leeds
  rule: json-extraction

- id: json-train-de
  category: json
  prompt: |-
    Übertrage die Angaben aus dem Text in JSON. Antworte nur mit dem JSON-Objekt in dieser Form:
    {"ziel": "...", "uhrzeit": "...", "gleis": "..."}

    Text: Der Zug nach Hamburg fährt um 14:35 von Gleis 7 ab.
  values:
    ziel: Hamburg
    uhrzeit: "14:35"
    gleis: "7"
  rule: json-extraction
