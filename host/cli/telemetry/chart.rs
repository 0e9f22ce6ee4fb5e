//! The SVG chart: a small panel for each quantity, all over the same time.

use std::error::Error;

use crossfeed_sdk::Value;
use crossfeed_sim::view::charted;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::column::{Column, Kind};
use super::series::Series;
use crate::units::{amount, duration};

const PANEL: (u32, u32) = (480, 210);
const HEADER: u32 = 60;
/// The legend has room for one part's name in each colour.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];
const INK: RGBColor = RGBColor(36, 41, 47);
const GREY: RGBColor = RGBColor(110, 119, 129);
const GRID: RGBColor = RGBColor(232, 235, 238);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn<T = ()> = Result<T, Box<dyn Error>>;
type Line<'a> = (&'a Column, &'a Series);

#[derive(Default)]
pub struct Chart {
    pub title: String,
    /// By column.
    series: Vec<Series>,
    stagings: Vec<(f64, i32)>,
    span: Option<(f64, f64)>,
}

impl Chart {
    pub fn add(
        &mut self,
        time: f64,
        row: &[Value],
        columns: &[Column],
        stages: impl Iterator<Item = i32>,
    ) {
        self.span.get_or_insert((time, time)).1 = time;
        self.stagings.extend(stages.map(|stage| (time, stage)));
        self.series.resize_with(row.len(), Series::default);
        for ((series, value), column) in self.series.iter_mut().zip(row).zip(columns) {
            let number = charted(value);
            let steps = column.kind == Kind::SteppedVital || !matches!(value, Value::Number(_));
            // The axes need room to compute in.
            number.into_iter().for_each(|it| series.add(time, it.clamp(-1e150, 1e150), steps));
        }
    }

    pub fn svg(self, columns: &[Column]) -> Drawn<String> {
        let lines = columns.iter().zip(&self.series).filter(|(_, series)| !series.0.is_empty());
        let (mut shown, mut steady): (Vec<Line>, Vec<Line>) =
            lines.partition(|line| line.0.kind == Kind::Chosen || range_of(&[*line]).is_some());
        if shown.is_empty() {
            std::mem::swap(&mut shown, &mut steady);
        }
        let panels = panels(shown);
        let rows = panels.len().div_ceil(2).max(1);

        let mut svg = String::new();
        let size = (2 * PANEL.0 + 16, HEADER + rows as u32 * PANEL.1 + 8);
        let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        page.fill(&WHITE)?;
        let (header, body) = page.split_vertically(HEADER);
        self.draw_header(&header, &steady)?;
        for (row, pair) in
            body.margin(0, 8, 8, 8).split_evenly((rows, 1)).iter().zip(panels.chunks(2))
        {
            for (area, lines) in row.split_evenly((1, pair.len())).iter().zip(pair) {
                self.draw_panel(area, lines)?;
            }
        }
        page.present()?;
        drop((page, header, body));
        Ok(svg)
    }

    fn draw_header(&self, area: &Area, steady: &[Line]) -> Drawn {
        let (start, end) = self.span.unwrap_or_default();
        let mut notes = vec![format!("{} of flight.", duration(end - start))];
        notes.extend(
            (!self.stagings.is_empty()).then(|| "Dashed lines mark stages, by number.".into()),
        );
        let steady: Vec<&str> = steady.iter().map(|(column, _)| &*column.name).collect();
        notes.extend((!steady.is_empty()).then(|| format!("Unchanged: {}.", steady.join(", "))));
        area.draw_text(&label(&self.title, 70), &bold(24), (20, 14))?;
        Ok(area.draw_text(&label(&notes.join(" "), 150), &font(15, GREY), (20, 40))?)
    }

    fn draw_panel(&self, area: &Area, lines: &[Line]) -> Drawn {
        let (start, end) = self.span.unwrap_or_default();
        let end = end.max(start + 0.02);
        let (unit, per) = [("d", 86_400.0), ("h", 3600.0), ("min", 60.0)]
            .into_iter()
            .find(|&(_, per)| end - start >= if per == 60.0 { 1200.0 } else { 4.0 * per })
            .unwrap_or(("s", 1.0));
        let first = lines[0].1.0[0].1;
        let (low, high) =
            range_of(lines).unwrap_or((first.min(0.0), first.max(0.0) + f64::from(first == 0.0)));
        // The axis starts at zero unless that would flatten the line.
        let low = if low > 0.0 && low < 0.8 * high { 0.0 } else { low };
        let top = high + 0.06 * (high - low);

        let mut titles: Vec<&str> = lines.iter().map(|(column, _)| &*column.panel).collect();
        titles.dedup();
        let has_legend =
            lines.len() <= COLOURS.len() && (lines.len() > 1 || lines[0].0.kind == Kind::Chosen);
        area.draw_text(&label(&titles.join(", "), 56), &bold(16), (12, 8))?;
        let mut chart = ChartBuilder::on(area)
            .margin_top(38)
            .margin_right(22)
            .x_label_area_size(26)
            .y_label_area_size(66)
            .build_cartesian_2d(start / per..end / per, low..top)?;
        chart
            .configure_mesh()
            .disable_x_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(GRID.mix(0.0))
            .label_style(font(14, GREY))
            .x_labels(7)
            .y_labels(6)
            .x_label_formatter(&|time| format!("{} {unit}", amount(*time)))
            .y_label_formatter(&|value| tick(*value, top - low))
            .draw()?;

        let mut labelled = f64::NEG_INFINITY;
        for same in self.stagings.chunk_by(|a, b| a.0 == b.0) {
            let (time, stage) = same[same.len() - 1];
            let ends = [(time / per, low), (time / per, top)];
            chart.draw_series(DashedLineSeries::new(ends, 3, 4, GREY.mix(0.7).into()))?;
            if time - labelled > 0.035 * (end - start) {
                labelled = time;
                let style = font(13, GREY).pos(Pos::new(HPos::Center, VPos::Bottom));
                let text = Text::new(stage.to_string(), (0, -1), style);
                chart.draw_series([EmptyElement::at(ends[1]) + text])?;
            }
        }
        for (index, (column, series)) in lines.iter().enumerate() {
            let colour = COLOURS[index % COLOURS.len()];
            // Points are drawn at whole pixels, so a line through many would look frayed.
            let corners = (*series).clone().corners((top - low) / 500.0);
            let width = if corners.len() > 300 { 1 } else { 2 };
            let points = corners.into_iter().map(|(time, value)| (time / per, value));
            let line = chart.draw_series(LineSeries::new(points, colour.stroke_width(width)))?;
            if has_legend {
                let key =
                    move |(x, y)| PathElement::new([(x, y), (x + 14, y)], colour.stroke_width(2));
                line.label(label(&column.line, 32)).legend(key);
            }
        }
        if has_legend {
            let mut legend = chart.configure_series_labels();
            let falls = lines[0].1.0.last().is_some_and(|last| last.1 < (low + top) / 2.0);
            legend.position(if falls {
                SeriesLabelPosition::UpperRight
            } else {
                SeriesLabelPosition::LowerRight
            });
            legend.legend_area_size(20).margin(6).background_style(WHITE.mix(0.8));
            legend.label_font(font(13, INK)).draw()?;
        }
        Ok(())
    }
}

/// The vitals, then the resources with those of a like size together, then each field with its fellows.
fn panels(lines: Vec<Line>) -> Vec<Vec<Line>> {
    let peak = |line: &Line| range_of(&[*line]).map_or(0.0, |(_, high)| high);
    let (mut fields, others): (Vec<Line>, Vec<Line>) =
        lines.iter().partition(|it| it.0.kind == Kind::Chosen);
    let mut panels: Vec<Vec<Line>> = Vec::new();
    for line in others {
        let has_room = |panel: &&mut Vec<Line>| {
            let are_resources = [line, panel[0]].iter().all(|it| it.0.kind == Kind::Resource);
            are_resources
                && panel.len() < 3
                && (0.5..2.0).contains(&(peak(&line) / peak(&panel[0])))
        };
        match panels.iter_mut().find(has_room) {
            Some(panel) => panel.push(line),
            None => panels.push(vec![line]),
        }
    }
    fields.sort_by_key(|(column, _)| &column.panel);
    panels.extend(fields.chunk_by(|a, b| a.0.panel == b.0.panel).map(Vec::from));
    panels
}

/// The least and greatest value of the lines, unless they differ only by rounding.
fn range_of(lines: &[Line]) -> Option<(f64, f64)> {
    let values = lines.iter().flat_map(|(_, series)| &series.0).map(|point| point.1);
    let (low, high) = (values.clone().reduce(f64::min)?, values.reduce(f64::max)?);
    (high - low > 1e-9 * high.abs().max(low.abs()).max(1e-90)).then_some((low, high))
}

/// A number on an axis, with enough digits to tell it from the next.
fn tick(value: f64, range: f64) -> String {
    let decimals = (1.0 - range.log10().floor()).max(0.0) as usize;
    let is_fine = range < 1e-3 * value.abs() && decimals < 9;
    if is_fine {
        format!("{value:.decimals$}")
    } else {
        amount(if value.abs() < range * 1e-9 { 0.0 } else { value })
    }
}

/// Text from a mod, cut to length and without the characters that XML cannot hold.
fn label(text: &str, most: usize) -> String {
    let is_legal = |c: &char| !c.is_control() && !['\u{fffe}', '\u{ffff}'].contains(c);
    let mut characters = text.chars().filter(is_legal);
    let kept: String = characters.by_ref().take(most).collect();
    if characters.next().is_some() { kept + "…" } else { kept }
}

fn font(size: u32, colour: RGBColor) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&colour)
}

fn bold(size: u32) -> TextStyle<'static> {
    ("sans-serif", size, FontStyle::Bold).into_font().color(&INK)
}
