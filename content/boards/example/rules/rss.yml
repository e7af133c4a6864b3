description: >-
  An RSS 2.0 feed. A quarter of the score is for the required elements, and the rest for the test's
  title, link and first item. An element that still holds the skeleton's dots does not count.
checks:
  - type: xml
    root: rss
    namespace: ""
  - type: xpath
    required:
      - /rss[@version = '2.0']/channel/title[. != '...']
      - /rss/channel/link[. != '...']
      - /rss/channel/description[. != '...']
      - /rss/channel/item/title[. != '...']
  - type: xpath
    weight: 3
    values:
      title: /rss/channel/title
      link: /rss/channel/link
      item_title: /rss/channel/item/title
examples:
  - note: Correct.
    output: &feed |
      <rss version="2.0"><channel>
        <title>Tea &amp; Cake</title>
        <link>https://example.org/tea</link>
        <description>Notes from the tea room</description>
        <item><title>Scones are back</title></item>
      </channel></rss>
    values: &tea {title: Tea & Cake, link: "https://example.org/tea", item_title: Scones are back}
    score: 1
  - note: Partial. The item is missing.
    output: |
      Here is the feed:
      <rss version="2.0"><channel>
        <title>Tea &amp; Cake</title>
        <link>https://example.org/tea</link>
        <description>Notes from the tea room</description>
      </channel></rss>
    values: *tea
    score: 0.69
  - note: Partial. A complete feed about something else.
    output: *feed
    values: {title: Chess Club, link: "https://example.org/chess", item_title: Spring tournament}
    score: 0.25
  - note: Wrong. The prompt's skeleton, not filled in.
    output: |
      <rss version="2.0"><channel><title>...</title><link>...</link><description>...</description>
      <item><title>...</title></item></channel></rss>
    values: *tea
    score: 0
  - note: Wrong. This is Atom.
    output: <feed xmlns="http://www.w3.org/2005/Atom"><title>Tea &amp; Cake</title></feed>
    values: *tea
    score: 0
  - note: Malformed. The ampersand is not escaped.
    output: <rss version="2.0"><channel><title>Tea & Cake</title></channel></rss>
    values: *tea
    score: 0
