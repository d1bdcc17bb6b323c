name: shop
runtime: yaml
description: One URL map, shared by three teams

resources:
  # The platform team owns the map and its default.
  front:
    type: gclb:index:UrlMap
    properties:
      name: front
      defaultService: landing

  # The shop team adds a host. This could be in another stack, with `urlMap: front`.
  shop:
    type: gclb:index:Site
    properties:
      urlMap: ${front.id}
      host: shop.example.com
      defaultService: shop
      paths:
        /search: search

  # The cart team adds a path to the shop's matcher, and a test that no other team can break.
  cart:
    type: gclb:index:UrlMapRoutes
    properties:
      urlMap: ${front.id}
      pathMatchers:
        - name: ${shop.pathMatcher}
          pathRules:
            - paths: [/cart/*]
              service: cart
      tests:
        - host: shop.example.com
          path: /cart/42
          service: cart
    options:
      dependsOn: ["${shop}"]

variables:
  merged:
    fn::invoke:
      function: gclb:index:getUrlMap
      arguments:
        name: ${cart.id}

outputs:
  cartBackend:
    fn::invoke:
      function: gclb:index:route
      arguments:
        map: ${merged.json}
        url: https://shop.example.com/cart/42
      return: service
