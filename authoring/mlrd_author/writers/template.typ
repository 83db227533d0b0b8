// The built-in engine's counterpart of preamble.tex.
#let body-font = "New Computer Modern"
#set text(font: body-font, lang: "en", region: "gb", top-edge: 0.75em, bottom-edge: -0.25em, costs: (hyphenation: 300%))
#set smartquote(enabled: false)
#set par(justify: true, leading: 0.21em, spacing: 0.96em)
#show math.equation: set text(font: "New Computer Modern Math", weight: 400)

#let words(s) = text(font: body-font, s)
#let wordsit(s) = box(inset: (right: 0.08em), text(font: body-font, style: "italic", s))
#let wordsbf(s) = text(font: body-font, weight: "bold", s)
#let wordstt(s) = text(font: "DejaVu Sans Mono", size: 0.85em, s)
// A formula with fractions or boxes takes the room that it needs, and pushes other lines away.
#let tall(formula) = text(top-edge: "bounds", bottom-edge: "bounds", formula)
#let boxed(body) = box(stroke: 0.4pt, inset: 2.5pt, $#body$)

#let sheet(title, header, footer, ending, turn-over, large, duplex, body) = {
  let last-page() = locate(<closing>).page()
  set text(size: if large { 18pt } else { 12pt })
  set page(
    paper: "a4",
    margin: (x: 29mm, top: 20mm, bottom: 22mm),
    header: align(right, text(size: 11pt, header)),
    footer: context {
      set text(size: 12pt)
      let number = here().page()
      let turn = turn-over and calc.odd(number) and number < last-page()
      grid(columns: (1fr, auto, 1fr), align: bottom, text(size: 8pt, footer), str(number),
        align(right, if turn { strong("(TURN OVER)") }))
    },
  )
  place(hide(heading(title)))
  body
  // Placed, so that it may use the margin and never gets a page to itself.
  block(width: 100%, height: 0pt, above: 0pt, [#place(center, dy: 0.7em, strong(ending))#metadata(none) <closing>])
  if duplex {
    context if calc.odd(last-page()) { page(align(center, emph("This page is blank."))) }
  }
}

#let tail(marks) = [#box(width: 1em)#h(1fr)#sym.wj#box(marks)]
#let para(hold, body) = block(width: 100%, breakable: false, sticky: hold, par(body))
#let working(hold, body) = block(width: 100%, breakable: false, sticky: hold, inset: (left: 1em),
  par(justify: false, hanging-indent: 2em, leading: 0.45em, body))
#let bulleted(hold, body) = block(width: 100%, breakable: false, sticky: hold, above: 0.5em, inset: (left: 1.4em),
  place(dx: -1.1em, sym.bullet) + par(justify: false, body))
#let centred(hold, body) = block(width: 100%, breakable: false, sticky: hold,
  align(center, par(justify: false, leading: 0.7em, body)))
#let step = 2.24em
#let subpart(body) = block(width: 100%, inset: (left: step), body)
#let labelled(..names) = h(-step * names.pos().len()) + names.pos().map(name => box(width: step)[(#emph(name))]).join()
#let question(number, title) = block(sticky: true, above: 1.8em,
  place(dx: -3.9em, box(width: 3em, align(right, strong(number)))) + strong(title))
#let rule(hold) = block(width: 100%, above: 6pt, below: 6pt, sticky: hold, line(length: 100%, stroke: 0.4pt))
#let solution(body) = context {
  set text(size: text.size - 2pt)
  set par(spacing: 0.75em, leading: 0.25em)
  rule(true)
  body
  block(width: 100%, above: 6pt, below: 1.2em, line(length: 100%, stroke: 0.4pt))
}
#let ruled(count) = for _ in range(count) {
  block(width: 100%, height: 8mm, spacing: 0pt, stroke: (bottom: 0.3pt + luma(55%)))
} + v(3mm)
#let banner(title) = block(width: 100%, stroke: (bottom: 0.4pt), inset: (bottom: 5pt), strong(title))
#let notice(body) = v(1fr) + align(center, block(width: 85%, stroke: 0.4pt, inset: 10pt, align(left, body))) + v(20mm)

// Tables and figures with their captions, each shrunk if it would overrun the line.
#let captioned(body, caption) = body + if caption != none { block(above: 5pt, text(size: 0.84em, caption)) }
#let row(boxes) = align(center, par(justify: false, leading: 8pt, boxes.join(h(7mm, weak: true) + sym.zws)))
#let exhibit(width, body, caption) = box(width: width, baseline: 50%, align(center, captioned(body, caption)))
#let unsplit(hold, body) = block(width: 100%, breakable: false, sticky: hold, { set par(justify: false); body })
#let measured(hold, ..exhibits) = unsplit(hold, layout(room => row(exhibits.pos().map(((body, caption, wraps)) => {
  let natural = if wraps { room.width * 0.96 } else { measure(body).width }
  let fitted = if natural > room.width { scale(room.width / natural * 100%, reflow: true, box(width: natural, body)) } else { body }
  exhibit(calc.min(room.width, if caption == none { natural } else { calc.max(natural, 42mm) }), fitted, caption)
}))))
// Measuring lays a table out again, so those that are sure to fit are spared it.
#let alone(hold, (body, caption, _)) = unsplit(hold, align(center, captioned(body, caption)))
#let beside(hold, ..exhibits) = unsplit(hold, row(exhibits.pos().map(((body, caption, _)) => exhibit(auto, body, caption))))
#let tabular(..cells) = grid(stroke: none, inset: (x: 0.5em, y: 0.21em), ..cells)
#let blankcell = box(width: 17mm, height: 9mm)

// Figures are in millimetres, with y downwards.
#let canvas(width, height, body) = context {
  let drawn = box(width: width * 1mm, height: height * 1mm, align(top + left, body))
  if text.size > 14pt { scale(150%, reflow: true, drawn) } else { drawn }
}
#let dashes = (solid: none, dashed: (1.4mm, 0.9mm), dotted: (0.35mm, 0.6mm))
#let pen(width, dash, grey) = if width > 0 {
  (thickness: width * 1mm, dash: dashes.at(dash), paint: luma(grey * 100%), join: "round")
}
#let shade(grey) = if grey != none { luma(grey * 100%) }
#let trace(stroke, fill, ..pieces) = place(curve(stroke: stroke, fill: shade(fill), ..pieces))
#let disc(stroke, fill, x, y, radius) = place(dx: x - radius, dy: y - radius,
  circle(radius: radius, stroke: stroke, fill: shade(fill)))
#let inscribe(side, size, x, y, turn, backed, body) = place(dx: x - 100mm * side, dy: y - 50mm,
  box(width: 100mm, height: 100mm, align(horizon + (left, center, right).at(int(side * 2)), {
    let inked = box(fill: if backed { white }, outset: 1pt, text(size: size, top-edge: 0.66em, bottom-edge: 0em, body))
    if turn { rotate(-90deg, inked) } else { inked }
  })))
