//! The API's methods.

use std::cmp::Reverse;

use bytes::Bytes;
use serde_json::{Value, json};

use crate::compute::State;
use crate::error::{ApiError, to_bytes};
use crate::request::{Address, describe};
use crate::store::Change;
use crate::{Call, LINK_BASE, Logged, normalise, rules};

impl State {
    /// The body of the successful reply to a request.
    pub fn answer(&mut self, request: &Logged) -> Result<Bytes, ApiError> {
        let path = &request.target;
        match request.call {
            Call::Get => Ok(self.store.get(path)?.json.clone()),
            Call::List => self.list(request).map(|page| to_bytes(&page)),
            Call::AggregatedList => self.aggregated_list(request).map(|page| to_bytes(&page)),
            Call::Poll | Call::Wait => self.operations.read(path),
            Call::Validate => self.validate(request),
            Call::Other => Err(ApiError::not_served(&request.uri)),
            Call::Insert | Call::Update | Call::Patch | Call::Delete | Call::InvalidateCache => {
                if let Some(first) = self.operations.repeat_of(request)? {
                    return Ok(first);
                }
                let change = self.change(request)?;
                self.operations.start(&mut self.store, &self.config, request, change)
            }
        }
    }

    fn change(&mut self, request: &Logged) -> Result<Change, ApiError> {
        match request.call {
            Call::Delete => Ok(Change::Delete),
            Call::InvalidateCache => Ok(Change::Invalidate(request.object()?.clone())),
            Call::Insert => {
                let body = request.object()?;
                let name = body["name"].as_str().ok_or_else(|| ApiError::required("resource.name"))?;
                rules::check_name(name)?;
                let content = self.accept(&request.target, body.clone())?;
                Ok(Change::Create { id: self.store.next_id(), content })
            }
            _ => self.replacement(request),
        }
    }

    fn replacement(&self, request: &Logged) -> Result<Change, ApiError> {
        let path = &request.target;
        let current = &self.store.get(path)?.value;
        let mut body = request.object()?.clone();
        if request.call == Call::Patch {
            let patch = std::mem::replace(&mut body, Value::clone(current));
            normalise::merge_patch(&mut body, &patch);
        }
        let fingerprint = body["fingerprint"].clone();
        if fingerprint.as_str().is_none_or(str::is_empty) {
            return Err(ApiError::required("resource.fingerprint"));
        }
        if fingerprint != current["fingerprint"] {
            return Err(ApiError::stale_fingerprint());
        }
        if let Some(name) = body["name"].as_str().filter(|name| current["name"] != *name) {
            return Err(ApiError::invalid("resource.name", name, "The name cannot be changed."));
        }
        let content = self.accept(path, body)?;
        Ok(Change::Replace { fingerprint, content })
    }

    fn accept(&self, path: &str, body: Value) -> Result<Value, ApiError> {
        let content = normalise::content(path, body);
        let address = Address::of(path);
        if address.is_map() {
            rules::check_map(&content, address.project, &self.config)?;
        }
        Ok(content)
    }

    fn validate(&self, request: &Logged) -> Result<Bytes, ApiError> {
        let map = &request.object()?["resource"];
        if !map.is_object() {
            return Err(ApiError::required("resource"));
        }
        let map = normalise::content(&request.target, map.clone());
        let mut result = rules::report(&map, Address::of(&request.target).project, &self.config);
        result["quotaUsage"] = normalise::quota_usage(&map);
        Ok(to_bytes(&json!({"result": result})))
    }

    fn list(&self, request: &Logged) -> Result<Value, ApiError> {
        let prefix = format!("{}/", request.target);
        let (_, kind) = describe(Address::of(&prefix).collection).unwrap_or_default();
        let (mut page, items) = self.page(request, self.store.under(&prefix))?;
        page["kind"] = format!("{kind}List").into();
        if !items.is_empty() {
            page["items"] = items.into_iter().map(|(_, item)| item.clone()).collect();
        }
        Ok(page)
    }

    fn aggregated_list(&self, request: &Logged) -> Result<Value, ApiError> {
        let prefix = request.target.trim_end_matches("aggregated/urlMaps");
        let maps = self.store.under(prefix).filter(|(path, _)| Address::of(path).is_map());
        let (mut page, items) = self.page(request, maps)?;
        page["kind"] = "compute#urlMapsAggregatedList".into();
        for (path, map) in items {
            let scope = &Address::of(path).scope[prefix.len()..];
            match &mut page["items"][scope]["urlMaps"] {
                Value::Array(maps) => maps.push(map.clone()),
                absent => *absent = json!([map]),
            }
        }
        Ok(page)
    }

    /// The envelope and the items of the page that a request asks for.
    fn page<'a>(
        &self,
        request: &Logged,
        all: impl Iterator<Item = Item<'a>>,
    ) -> Result<(Value, Vec<Item<'a>>), ApiError> {
        let parameter = |name| request.query(name).filter(|value| !value.is_empty());
        let number = |name, most: usize| match parameter(name) {
            None => Ok(0),
            Some(text) => {
                let parsed = text.parse().ok().filter(|number| *number <= most);
                parsed.ok_or_else(|| ApiError::invalid(name, &text, "Out of range."))
            }
        };
        if let Some(filter) = parameter("filter") {
            return Err(ApiError::invalid("filter", &filter, "The emulator does not filter."));
        }
        let mut items: Vec<Item> = all.collect();
        match parameter("orderBy").as_deref() {
            None | Some("name") => {}
            Some("creationTimestamp desc") => items.sort_by_key(|(_, item)| Reverse(item["id"].as_str())),
            Some(order) => return Err(ApiError::invalid("orderBy", order, "Unsupported order.")),
        }
        let size = match number("maxResults", 500)? {
            0 => self.config.page_size,
            asked => asked.min(self.config.page_size),
        };
        let start = number("pageToken", usize::MAX)?.min(items.len());
        let end = items.len().min(start + size);

        let path = &request.target;
        let mut page = json!({"id": path, "selfLink": format!("{LINK_BASE}{path}")});
        if end < items.len() {
            page["nextPageToken"] = end.to_string().into();
        }
        Ok((page, items[start..end].to_vec()))
    }
}

/// A resource and its path.
type Item<'a> = (&'a str, &'a Value);
