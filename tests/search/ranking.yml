# What a query finds, in order. The browser and `okf search` must both give this.
# `finds` is all the results, and `first` only the start of them. Every page has `type: Note`.

pages:
  index: "# Home\n\n* [Gross margin](margin.md) - gross margin, gross margin"
  margin: {title: Gross Margin, body: Revenue less all costs.}
  old: {title: Gross Margin, status: deprecated, superseded_by: /margin.md, body: Gross margin.}
  trend: {title: Gross margin trend, stale_after: 2020-01-01, body: Up.}
  region: {title: Gross margin in each sales region, body: Varies.}
  policy:
    title: Reporting
    body: |
      We report the gross margin monthly.

      ## Deadlines

      Send invoices, then receipts — by the third working day. Follow-up is weekly.
  plus: {title: C++, body: A language.}
  sharp: {title: "C#", body: "C# is a language, as C is."}
  refunds: {title: Returns, body: A customer gets a refund within thirty days.}
  old-refunds: {title: Earlier rule, status: deprecated, body: "Refund days: refund in ten days."}
  holidays: {title: Holidays, body: Staff have thirty days.}
  formats: {title: Formats, body: Serialization turns objects into bytes.}
  cache: {title: Cache, body: Values are serialized first.}
  bags: {title: EmbeddingBagCollection, body: Holds tables.}
  what: {title: What, body: A word.}
  orders: {title: Orders, body: "| Column | Type |\n|-|-|\n| `order_id` | STRING |"}
  count: {title: Count, body: "```sql\nSELECT COUNT(o.order_id) FROM o\n```"}
  zebra-crossing:
    title: Roads
    aliases: [Highways]
    owner: human:quentin
    resource: https://example.org/tarmac
    not: [{term: Motorway}]
    body: "Paved. %%quokka%% See [that](https://example.org/wombat)."
  feishu: {title: 导出工具, body: 这个工具把飞书的文档导出为知识包。先备份，再导出。}
  other: {title: 其他, body: 文档很多。}

cases:
  - {query: gross margin, finds: [margin, region, trend, old, policy, index]}
  - {query: "What is the gross margin?", first: [margin, region, trend, old, policy]}
  - {query: c++, first: [plus]}
  - {query: what, finds: [what]}
  - {query: "how many days until a customer gets a refund?", first: [refunds]}
  - {query: refund days, finds: [refunds, old-refunds, holidays, policy#deadlines], any_order_from: 2}
  - {query: thirty days xyzzy, finds: [holidays, refunds, policy#deadlines, old-refunds], any_order_from: 0}
  - {query: gorss margni trend, first: [trend], corrected: gross margin trend}
  - {query: invoces, finds: [policy#deadlines], corrected: invoices}
  - {query: serializ, finds: [cache, formats], any_order_from: 0}
  - {query: embedding bag, finds: [bags]}
  - {query: order_id, finds: [orders, count], any_order_from: 0}
  - {query: '"invoices, then receipts"', finds: [policy#deadlines]}
  - {query: '"receipts — by the third"', finds: [policy#deadlines]}
  - {query: '"follow-up is weekly"', finds: [policy#deadlines]}
  - {query: '"receipts then invoices"', finds: []}
  - {query: 飞书文档, first: [feishu]}
  - {query: 如何导出飞书文档, first: [feishu]}
  - {query: '"先备份，再导出"', finds: [feishu]}
  - {query: zebra, finds: [zebra-crossing]}
  - {query: highways, finds: [zebra-crossing]}
  - {query: quentin, finds: [zebra-crossing]}
  - {query: tarmac, finds: [zebra-crossing]}
  - {query: motorway, finds: [zebra-crossing]}
  - {query: quokka wombat, finds: []}
  - {query: xyzzy, finds: []}
  - {query: order_total, finds: []}
  - {query: 'NEAR ( * "', finds: []}
