//! A tree of XML elements.

use std::io;

use order_types::{Currency, Money};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

pub struct Element {
    name: &'static str,
    attributes: Vec<(&'static str, String)>,
    text: Option<String>,
    children: Vec<Element>,
}

pub fn element(name: &'static str) -> Element {
    Element { name, attributes: Vec::new(), text: None, children: Vec::new() }
}

pub fn text(name: &'static str, text: impl ToString) -> Element {
    // XML has no way to write these.
    let is_writable = |letter: &char| matches!(letter, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
    Element { text: Some(text.to_string().chars().filter(is_writable).collect()), ..element(name) }
}

pub fn amount(name: &'static str, amount: Money, currency: &Currency) -> Element {
    text(name, amount.to_decimal(currency.decimals())).attribute("currencyID", currency)
}

impl Element {
    pub fn attribute(mut self, name: &'static str, value: impl ToString) -> Self {
        self.attributes.push((name, value.to_string()));
        self
    }

    pub fn with(self, child: Self) -> Self {
        self.with_all([child])
    }

    pub fn with_all(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub fn to_document(&self) -> io::Result<Vec<u8>> {
        let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
        writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        self.write(&mut writer)?;
        Ok(writer.into_inner())
    }

    fn write(&self, writer: &mut Writer<Vec<u8>>) -> io::Result<()> {
        let attributes = self.attributes.iter().map(|(name, value)| (*name, value.as_str()));
        let tag = writer.create_element(self.name).with_attributes(attributes);
        match &self.text {
            Some(text) => tag.write_text_content(BytesText::new(text))?,
            None => tag.write_inner_content(|writer| self.children.iter().try_for_each(|child| child.write(writer)))?,
        };
        Ok(())
    }
}
