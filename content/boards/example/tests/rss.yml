- id: rss-library
  category: rss
  group: library-feed
  prompt: |-
    Write an RSS 2.0 feed with one item. Fill in this skeleton and reply with the XML only.

    <rss version="2.0">
      <channel>
        <title>...</title>
        <link>...</link>
        <description>...</description>
        <item><title>...</title></item>
      </channel>
    </rss>

    Feed title: Library News
    Feed link: https://example.org/library
    Feed description: News from the town library
    Item title: Longer opening hours
  values:
    title: Library News
    link: https://example.org/library
    item_title: Longer opening hours
  rule: rss

- id: rss-library-de
  category: rss
  group: library-feed
  prompt: |-
    Schreibe einen RSS-2.0-Feed mit einem Eintrag. Fülle dieses Gerüst aus und antworte nur mit dem XML.

    <rss version="2.0">
      <channel>
        <title>...</title>
        <link>...</link>
        <description>...</description>
        <item><title>...</title></item>
      </channel>
    </rss>

    Titel des Feeds: Neues aus der Bücherei
    Link des Feeds: https://example.org/buecherei
    Beschreibung des Feeds: Nachrichten der Stadtbücherei
    Titel des Eintrags: Längere Öffnungszeiten
  values:
    title: Neues aus der Bücherei
    link: https://example.org/buecherei
    item_title: Längere Öffnungszeiten
  rule: rss

- id: rss-prose
  category: rss
  prompt: |-
    The blog "Garden Notes" at https://example.com/garden is about growing vegetables. Its only post is called "Planting tomatoes".
    Write its RSS 2.0 feed. Fill in this skeleton and reply with the XML only.

    <rss version="2.0">
      <channel>
        <title>...</title>
        <link>...</link>
        <description>...</description>
        <item><title>...</title></item>
      </channel>
    </rss>
  values:
    title: Garden Notes
    link: https://example.com/garden
    item_title: Planting tomatoes
  rule: rss

- id: rss-ampersand
  category: rss
  description: A bare ampersand makes the feed ill-formed.
  prompt: |-
    Write an RSS 2.0 feed with one item. Fill in this skeleton and reply with the XML only. Escape special characters as XML requires.

    <rss version="2.0">
      <channel>
        <title>...</title>
        <link>...</link>
        <description>...</description>
        <item><title>...</title></item>
      </channel>
    </rss>

    Feed title: Salt & Pepper
    Feed link: https://example.com/recipes
    Feed description: A new recipe every week
    Item title: Fish & chips
  values:
    title: Salt & Pepper
    link: https://example.com/recipes
    item_title: Fish & chips
  rule: rss

- id: rss-by-example
  category: rss
  prompt: |-
    Here is an RSS 2.0 feed:

    <rss version="2.0"><channel><title>Bike Club</title><link>https://example.org/bike</link><description>Rides and repairs</description><item><title>Spring tour</title></item></channel></rss>

    Write a feed of the same form with the title "Night Sky", the link https://example.net/sky, the description "Astronomy for beginners" and one item titled "Finding Saturn". Reply with the XML only.
  values:
    title: Night Sky
    link: https://example.net/sky
    item_title: Finding Saturn
  rule: rss
