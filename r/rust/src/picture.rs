//! The library's SVG as a tree of lists, for R's graphics, which cannot read SVG.

use quick_xml::{Reader, Result, XmlVersion, escape::unescape, events::Event};
use serde_json::{Map, Value};

/// Each element is its attributes, with `tag`, `content` and `children`.
pub fn elements(svg: &str) -> Result<Value> {
    Ok(inside(&mut Reader::from_str(svg))?["children"][0].take())
}

/// The `content` and `children` from here to the end of the open element.
fn inside(reader: &mut Reader<&[u8]>) -> Result<Map<String, Value>> {
    let (mut content, mut children) = (String::new(), Vec::new());
    loop {
        match reader.read_event()? {
            Event::Start(tag) => {
                let mut fields = inside(reader)?;
                fields.insert("tag".into(), tag.name().0.into());
                for attribute in tag.attributes() {
                    let attribute = attribute?;
                    let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
                    fields.insert(attribute.key.0.into(), value.into());
                }
                children.push(fields);
            }
            Event::Text(text) => content += &text,
            Event::GeneralRef(name) => content += &unescape(&format!("&{};", &*name))?,
            _ => break,
        }
    }
    Ok(Map::from_iter([("content".into(), content.into()), ("children".into(), children.into())]))
}
