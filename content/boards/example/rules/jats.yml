version: 2
description: >-
  A JATS article in five steps. It must be well-formed and have the right root. Then a third of the score
  each is for the required structures, for the test's title, DOI and author group, and for an abstract that
  the judge finds faithful. An element that still holds the skeleton's dots does not count.
changes:
  2: The judge reads the abstract.
checks:
  - type: xml
  - type: xml
    root: article
    namespace: ""
  - type: xpath
    required:
      - /article/front/article-meta/article-id[@pub-id-type = 'doi'][. != '...']
      - /article/front/article-meta/title-group/article-title[. != '...']
      - /article/front/article-meta/contrib-group/contrib/collab[. != '...']
      - /article/front/article-meta/abstract/p[. != '...']
  - type: xpath
    values:
      title: /article/front/article-meta/title-group/article-title
      doi: /article/front/article-meta/article-id[@pub-id-type = 'doi']
      collab: /article/front/article-meta/contrib-group/contrib/collab
  - type: judge
    select: /article/front/article-meta/abstract
examples:
  - note: Correct.
    output: |
      <article><front><article-meta>
        <article-id pub-id-type="doi">10.5555/owls.3</article-id>
        <title-group><article-title>Owls in barns</article-title></title-group>
        <contrib-group><contrib><collab>Night Bird Survey</collab></contrib></contrib-group>
        <abstract><p>Of 40 barns, 12 had nesting owls.</p></abstract>
      </article-meta></front></article>
    values: &owls {title: Owls in barns, doi: 10.5555/owls.3, collab: Night Bird Survey}
    verdict: correct
    score: 1
  - note: Partial. Half of the structures, one value of three, and no abstract.
    output: |
      <article><front><article-meta>
        <article-id pub-id-type="doi">10.5555/owls.4</article-id>
        <title-group><article-title>Owls in barns</article-title></title-group>
      </article-meta></front></article>
    values: *owls
    score: 0.28
  - note: Wrong. The prompt's skeleton, not filled in.
    output: |
      <article><front><article-meta>
        <article-id pub-id-type="doi">...</article-id>
        <title-group><article-title>...</article-title></title-group>
      </article-meta></front></article>
    values: *owls
    score: 0
  - note: Malformed.
    output: <article><front><article-meta><title-group>Owls in barns</article-meta></front></article>
    values: *owls
    score: 0
