terraform {
  required_providers {
    gclb = { source = "sutler.dev/sutler/gclb" }
  }
}

# The platform team owns the map and its default.
resource "gclb_url_map" "front" {
  name            = "front"
  default_service = "landing"
}

# The shop team adds a host. This could be in another configuration, with url_map = "front".
resource "gclb_url_map_routes" "shop" {
  url_map = gclb_url_map.front.id

  host_rule {
    hosts        = ["shop.example.com"]
    path_matcher = "shop"
  }

  path_matcher {
    name            = "shop"
    default_service = "shop"
  }
}

# The cart team adds a path to the shop's matcher, and a test that no other team can break.
resource "gclb_url_map_routes" "cart" {
  url_map = gclb_url_map_routes.shop.id

  path_matcher {
    name = "shop"

    path_rule {
      paths   = ["/cart/*"]
      service = "cart"
    }
  }

  test {
    host    = "shop.example.com"
    path    = "/cart/42"
    service = "cart"
  }
}

data "gclb_url_map" "merged" {
  name = gclb_url_map_routes.cart.id
}

output "cart_backend" {
  value = provider::gclb::route(data.gclb_url_map.merged.json, "https://shop.example.com/cart/42", null).service
}
