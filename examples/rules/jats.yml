description: >-
  A JATS article in five steps: well-formed, the right root in no namespace, the required structures,
  the test's title and DOI, and an abstract that a judge finds faithful.
checks:
  - type: xml
  - type: xml
    root: article
    namespace: ""
  # For full validation, put the JATS DTD into the rules folder and add:
  # - {type: dtd, schema: jats/JATS-journalpublishing1.dtd}
  - type: xpath
    required:
      - /article/front/article-meta/article-id[@pub-id-type = 'doi']
      - /article/front/article-meta/title-group/article-title
      - /article/front/article-meta/contrib-group/contrib
      - /article/front/article-meta/abstract/p
  - type: xpath
    values:
      title: /article/front/article-meta/title-group/article-title
      doi: /article/front/article-meta/article-id[@pub-id-type = 'doi']
  - type: judge
    select: /article/front/article-meta/abstract
examples:
  - note: Correct.
    output: &article |
      <article><front><article-meta>
        <article-id pub-id-type="doi">10.5555/owls.3</article-id>
        <title-group><article-title>Owls in barns</article-title></title-group>
        <contrib-group><contrib><collab>Night Bird Survey</collab></contrib></contrib-group>
        <abstract><p>Of 40 barns, 12 had nesting owls.</p></abstract>
      </article-meta></front></article>
    expected: The abstract says that owls nested in 12 of 40 barns.
    values: &owls {title: Owls in barns, doi: 10.5555/owls.3}
    verdict: correct
    score: 1
  - note: Partial. The markup is right, and the abstract says something else than it should.
    output: *article
    expected: The abstract says that no barn had owls.
    values: *owls
    verdict: wrong
    score: 0.67
  - note: Partial. Half of the structures and of the values, and no abstract to judge.
    output: |
      <article><front><article-meta>
        <article-id pub-id-type="doi">10.5555/owls.4</article-id>
        <title-group><article-title>Owls in barns</article-title></title-group>
      </article-meta></front></article>
    values: *owls
    score: 0.33
  - note: Wrong. This is DocBook.
    output: <article xmlns="http://docbook.org/ns/docbook"><title>Owls in barns</title></article>
    values: *owls
    score: 0
  - note: Malformed.
    output: <article><front><article-meta><title-group>Owls in barns</article-meta></front></article>
    values: *owls
    score: 0
