//! A standalone page with no script, that loads nothing.

use super::document::Block;
use super::wording::printable;
use crate::lang::Lang;

const STYLE: &str = "body{font:16px/1.5 system-ui,sans-serif;max-width:52rem;margin:2rem auto;padding:0 1rem;\
overflow-wrap:anywhere}h3{margin-bottom:.3rem}pre{padding:.6rem .8rem;border-radius:6px;background:#8882;\
white-space:pre-wrap;font-size:.85rem}";

pub fn render(blocks: &[Block], title: &str, lang: Lang) -> String {
    let body: String = blocks.iter().map(block).collect();
    format!(
        "<!doctype html>\n<html lang=\"{}\">\n<meta charset=\"utf-8\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n\
         <meta name=\"color-scheme\" content=\"light dark\">\n<meta name=\"whyfail-format\" content=\"{}\">\n\
         <title>{}</title>\n<style>{STYLE}</style>\n<main>\n{body}</main>\n</html>\n",
        lang.tag(),
        super::REPORT_FORMAT,
        escape(title),
    )
}

fn block(block: &Block) -> String {
    let code = |code: &str| if code.is_empty() { String::new() } else { format!("<pre>{}</pre>", escape(code)) };
    match block {
        Block::Heading(level, text) => format!("<h{level}>{}</h{level}>\n", escape(text)),
        Block::Paragraph(text) => format!("<p>{}</p>\n", escape(text)),
        Block::Code(text) => code(text) + "\n",
        Block::List { numbered, items } => {
            let tag = if *numbered { "ol" } else { "ul" };
            let items: String =
                items.iter().map(|(text, how)| format!("<li>{}{}</li>\n", escape(text), code(how))).collect();
            format!("<{tag}>\n{items}</{tag}>\n")
        }
        Block::References(items) => {
            let items: String = items.iter().map(|text| format!("<li>{}</li>\n", escape(text))).collect();
            format!("<ul>\n{items}</ul>\n")
        }
    }
}

fn escape(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
