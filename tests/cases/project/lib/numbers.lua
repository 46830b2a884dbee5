return { jab = 10, ring = 2 }
