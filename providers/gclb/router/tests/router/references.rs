use gclb_router::Reference;

#[test]
fn every_spelling_names_the_same_backend() {
    const PATH: &str = "projects/acme/global/backendServices/web";
    let link = format!("https://www.googleapis.com/compute/v1/{PATH}");
    for text in [
        &link,
        &format!("https://compute.googleapis.com/compute/beta/{PATH}"),
        &format!("//compute.googleapis.com/{PATH}"),
        &format!("compute/v1/{PATH}"),
        &format!("/{PATH}"),
        PATH,
        "global/backendServices/web",
    ] {
        let reference = Reference::parse(text).unwrap().resolve(Some("acme"));
        assert_eq!((reference.to_string(), reference.self_link()), (PATH.into(), Some(link.clone())));
        assert!(Reference::equivalent(text, PATH, Some("acme")));
    }
}

#[test]
fn project_scope_collection_and_name_all_count() {
    for other in [
        "projects/b/global/backendServices/web",
        "regions/r/backendServices/web",
        "global/backendBuckets/web",
        "global/backendServices/web2",
    ] {
        assert!(!Reference::equivalent(
            "projects/example.com:a/global/backendServices/web",
            other,
            Some("example.com:a")
        ));
    }
}

#[test]
fn malformed_links_are_refused() {
    for text in [
        "",
        "web",
        "https://",
        "global/backendServices/",
        "global/backendServices/a/",
        "global/backendServices/a?b",
        "global/disks/a",
        "projects/../global/urlMaps/a",
        "regions//urlMaps/a",
        "global/urlMaps/Web",
    ] {
        assert!(Reference::parse(text).is_err(), "{text}");
    }
}
