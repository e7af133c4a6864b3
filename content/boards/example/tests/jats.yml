# The studies and groups are made up; 10.5555 is the DOI prefix for tests.

- id: jats-bees
  category: jats
  group: bee-article
  prompt: |-
    Write the metadata of an article as JATS XML. Fill in this skeleton and reply with the XML only. The abstract is one sentence that sums up the facts.

    <article><front><article-meta>
    <article-id pub-id-type="doi">...</article-id>
    <title-group><article-title>...</article-title></title-group>
    <contrib-group><contrib><collab>...</collab></contrib></contrib-group>
    <abstract><p>...</p></abstract>
    </article-meta></front></article>

    DOI: 10.5555/bees.101
    Title: Bees in city parks
    Author group: Urban Ecology Group
    Facts: 20 parks were surveyed; parks with wildflowers had twice as many bees.
  expected: The abstract says that in a survey of 20 parks, those with wildflowers had twice as many bees.
  values:
    title: Bees in city parks
    doi: 10.5555/bees.101
    collab: Urban Ecology Group
  rule: jats

- id: jats-bees-de
  category: jats
  group: bee-article
  prompt: |-
    Schreibe die Metadaten eines Artikels als JATS-XML. Fülle dieses Gerüst aus und antworte nur mit dem XML. Das Abstract ist ein deutscher Satz, der die Fakten zusammenfasst.

    <article><front><article-meta>
    <article-id pub-id-type="doi">...</article-id>
    <title-group><article-title>...</article-title></title-group>
    <contrib-group><contrib><collab>...</collab></contrib></contrib-group>
    <abstract><p>...</p></abstract>
    </article-meta></front></article>

    DOI: 10.5555/bienen.102
    Titel: Bienen in Stadtparks
    Autorengruppe: Arbeitsgruppe Stadtökologie
    Fakten: 20 Parks wurden untersucht; in Parks mit Wildblumen gab es doppelt so viele Bienen.
  expected: The abstract says, in German, that in a survey of 20 parks, those with wildflowers had twice
    as many bees.
  values:
    title: Bienen in Stadtparks
    doi: 10.5555/bienen.102
    collab: Arbeitsgruppe Stadtökologie
  rule: jats

- id: jats-batteries
  category: jats
  prompt: |-
    Write the metadata of an article as JATS XML. Fill in this skeleton and reply with the XML only. The abstract is one sentence that sums up the facts.

    <article><front><article-meta>
    <article-id pub-id-type="doi">...</article-id>
    <title-group><article-title>...</article-title></title-group>
    <contrib-group><contrib><collab>...</collab></contrib></contrib-group>
    <abstract><p>...</p></abstract>
    </article-meta></front></article>

    DOI: 10.5555/cold.7
    Title: Battery life in the cold
    Author group: Energy Storage Lab
    Facts: 50 batteries were tested; at minus 10 degrees Celsius they lost 30 percent of their capacity.
  expected: The abstract says that 50 tested batteries lost 30 percent of their capacity at minus 10 degrees
    Celsius.
  values:
    title: Battery life in the cold
    doi: 10.5555/cold.7
    collab: Energy Storage Lab
  rule: jats

- id: jats-bridges
  category: jats
  prompt: |-
    Here is an article in JATS XML:

    <article><front><article-meta>
    <article-id pub-id-type="doi">10.5555/demo.1</article-id>
    <title-group><article-title>Sleep in cats</article-title></title-group>
    <contrib-group><contrib><collab>Pet Study Group</collab></contrib></contrib-group>
    <abstract><p>In a study of 12 cats, the animals slept 14 hours a day.</p></abstract>
    </article-meta></front></article>

    Write the same XML for the article below, with a one-sentence abstract that sums up the facts. Reply with the XML only.

    DOI: 10.5555/steel.42
    Title: Rust on steel bridges
    Author group: Bridge Inspection Team
    Facts: 35 bridges were inspected; those near the sea rusted faster than those inland.
  expected: The abstract says that of 35 inspected bridges, those near the sea rusted faster than those
    inland.
  values:
    title: Rust on steel bridges
    doi: 10.5555/steel.42
    collab: Bridge Inspection Team
  rule: jats

- id: jats-no-effect
  category: jats
  prompt: |-
    Here is an article in JATS XML:

    <article><front><article-meta>
    <article-id pub-id-type="doi">10.5555/demo.1</article-id>
    <title-group><article-title>Sleep in cats</article-title></title-group>
    <contrib-group><contrib><collab>Pet Study Group</collab></contrib></contrib-group>
    <abstract><p>In a study of 12 cats, the animals slept 14 hours a day.</p></abstract>
    </article-meta></front></article>

    Write the same XML for the article below, with a one-sentence abstract that sums up the facts. Reply with the XML only.

    DOI: 10.5555/plants.9
    Title: Music and plant growth
    Author group: Greenhouse Research Unit
    Facts: 60 bean plants were grown, half of them with music; music had no effect on growth.
  expected: The abstract says that in a trial with 60 bean plants, music had no effect on growth. It does
    not claim an effect.
  values:
    title: Music and plant growth
    doi: 10.5555/plants.9
    collab: Greenhouse Research Unit
  rule: jats
