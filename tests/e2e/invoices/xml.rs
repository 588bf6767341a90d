//! Reading XML, as far as the tests of UBL need to.

use quick_xml::Reader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::Event;

/// Each element's path, without prefixes, and its text.
pub struct Xml(Vec<(String, String)>);

impl Xml {
    /// Panics if the document is not well-formed.
    pub fn parse(document: &str) -> Self {
        let mut reader = Reader::from_str(document);
        let mut open: Vec<String> = Vec::new();
        let mut content = String::new();
        let mut elements = Vec::new();
        loop {
            match reader.read_event().unwrap() {
                Event::Start(tag) => {
                    assert!(tag.attributes().all(|attribute| attribute.is_ok()), "{tag:?}");
                    open.push(tag.local_name().into_inner().to_owned());
                    content.clear();
                }
                Event::Text(text) => content.push_str(&text),
                Event::GeneralRef(name) => content.push_str(resolve_predefined_entity(&name).unwrap()),
                Event::End(_) => {
                    elements.push((format!("/{}", open.join("/")), std::mem::take(&mut content)));
                    open.pop();
                }
                Event::Eof => break,
                _ => {}
            }
        }
        assert!(open.is_empty(), "{open:?} never closed in {document}");
        Self(elements)
    }

    /// The texts of the elements whose paths end in these names.
    pub fn texts(&self, names: &str) -> Vec<&str> {
        let end = format!("/{names}");
        self.0.iter().filter(|(path, _)| path.ends_with(&end)).map(|(_, text)| text.as_str()).collect()
    }
}
