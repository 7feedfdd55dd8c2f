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
  uk: {title: UK turnover, body: Sales in Britain.}
  us: {title: Turnover in the US, body: Sales in America.}
  repair: {title: Outages, body: The mean time to repair is tracked.}
  clock: {title: Shifts, body: The time is kept.}
  engine: {title: Engine, body: The engine is written in C++ and built nightly.}
  launcher: {title: Launcher, body: "The launcher is written in C# and built nightly."}
  parts: {title: Predict with a pyfunc in MLflow, body: An MLflow pyfunc can predict.}
  whole: {title: Frames, body: Then call `mlflow.pyfunc.predict` on it.}
  wording: {title: Harbour, body: Boats leave the quay before the evening tide turns.}
  jumbled: {title: Evening tide and boats, body: "The tide turns at the quay. Boats leave."}
  apples: {title: Apples, body: Fruit is sold by weight. A late fee may apply.}
  tariffs: {title: Tariffs, body: The late fee is five. A late fee is paid at once.}
  parking: {title: Parking permits, status: deprecated, superseded_by: car.md, body: Ten.}
  car: {title: Leaving a car, body: Parking permits cost twenty.}
  unity: {title: Unity Catalog, body: Governs.}
  unity-setup: {title: Setup, body: Unity first.}
  untyped: {title: Loose, body: An untyped catalog.}
  hof: {title: Hof, body: "Die Fahr\u00adrad\u00adwerk\u00adstatt."}
  door: {title: Door, body: Kırmızı kapı.}
  library: {title: Library, body: تفتح المكتبة في الصباح}
  plan: {title: Plan one, status: draft, body: Walrus.}
  later: {title: Plan two, body: Walrus.}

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
  - {query: US turnover, first: [us, uk]}
  - {query: what is the US turnover, first: [us, uk]}
  - {query: mean time, finds: [repair, clock]}
  - {query: nightly built C++, first: [engine]}
  - {query: "nightly built C#", first: [launcher]}
  - {query: mlflow.pyfunc.predict, finds: [whole, parts]}
  - {query: leave the quay before the evening tide, first: [wording, jumbled]}
  - {query: '"late fee"', finds: [tariffs, apples]}
  - {query: parking permits, finds: [car, parking]}
  - {query: unty catalog, first: [unity], corrected: unity catalog}
  - {query: unty, finds: [untyped]}
  - {query: Fahrradwerkstatt, finds: [hof]}
  - {query: fahrrad, finds: [hof]}
  - {query: KIRMIZI, finds: [door]}
  - {query: مكتبة, finds: [library]}
  - {query: walrus, finds: [later, plan]}
  - {query: xyzzy, finds: []}
  - {query: order_total, finds: []}
  - {query: 'NEAR ( * "', finds: []}
