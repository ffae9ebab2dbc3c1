//! An agent's Markdown as HTML that holds no markup of the agent's own, and loads nothing.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

pub fn html(markdown: &str) -> String {
    // Whether each open link or image became a link.
    let mut links = Vec::new();
    let safe = |event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::HtmlBlock) => Some(Event::Start(Tag::Paragraph)),
        Event::End(TagEnd::HtmlBlock) => Some(Event::End(TagEnd::Paragraph)),
        // The page has its own outline.
        Event::Start(Tag::Heading { .. }) => Some(Event::Html("<p class=\"title\">".into())),
        Event::End(TagEnd::Heading(_)) => Some(Event::Html("</p>".into())),
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            let is_link =
                ["https://", "http://"].iter().any(|scheme| dest_url.starts_with(scheme)) && !links.contains(&true);
            links.push(is_link);
            let href = dest_url.replace('&', "&amp;").replace('"', "%22").replace('<', "%3C").replace('>', "%3E");
            is_link.then(|| {
                Event::Html(
                    format!("<a href=\"{href}\" title=\"{href}\" target=\"_blank\" rel=\"noreferrer external\">")
                        .into(),
                )
            })
        }
        Event::End(TagEnd::Link | TagEnd::Image) => links.pop()?.then(|| Event::Html("</a>".into())),
        other => Some(other),
    };
    let mut html = String::new();
    pulldown_cmark::html::push_html(
        &mut html,
        Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).filter_map(safe),
    );
    // A wide one scrolls, which needs the focus. The agent's own `<` has been escaped.
    html.replace("<table>", "<table tabindex=\"0\">")
}

#[cfg(test)]
mod tests {
    use super::html;

    #[test]
    fn markup_stays_text_and_an_image_is_only_a_link() {
        assert_eq!(html("**a** <b onclick=x>"), "<p><strong>a</strong> &lt;b onclick=x&gt;</p>\n");
        assert_eq!(html("<script>x</script>"), "<p>&lt;script&gt;x&lt;/script&gt;</p>\n");
        assert_eq!(html("[a](javascript:x) [b](/api/lanes) ![c](//example.com/c.png)"), "<p>a b c</p>\n");
        let image = html("![cat](https://example.com/\"c.png)");
        assert!(
            image.starts_with("<p><a href=\"https://example.com/%22c.png\"") && image.ends_with(">cat</a></p>\n"),
            "{image}"
        );
    }
}
