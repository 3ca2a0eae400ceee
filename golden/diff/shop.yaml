Resources:
  Basket:
    Type: Example::Shop::Basket
    Properties:
      Coupon: SPRING
      Items:
        - { Sku: ABC1234, Quantity: 5 }
        - { Sku: ABC5678, Quantity: 500 }
