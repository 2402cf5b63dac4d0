// RUN: irkit opt %s -p canonicalize --check-each | filecheck %s

// CHECK-LABEL: @lanes_are_followed
// CHECK-NEXT: %[[LANE:.*]] = vector.extract %v[2]
// CHECK-NEXT: return %x, %y, %[[LANE]], %y
func.func @lanes_are_followed(%v: vector<4xi32>, %x: i32, %y: i32) -> (i32, i32, i32, i32) {
  %one = arith.constant 1 : index
  %written = vector.insert %x, %v[%one] : i32 into vector<4xi32>
  %pair = vector.from_elements %x, %y : vector<2xi32>
  %mixed = vector.shuffle %written, %pair [1, 5, 2] : vector<4xi32>, vector<2xi32>
  %a = vector.extract %mixed[0] : i32 from vector<3xi32>
  %b = vector.extract %mixed[%one] : i32 from vector<3xi32>
  %c = vector.extract %mixed[2] : i32 from vector<3xi32>
  %spread = vector.broadcast %y : i32 to vector<8xi32>
  %d = vector.extract %spread[5] : i32 from vector<8xi32>
  return %a, %b, %c, %d : i32, i32, i32, i32
}

// CHECK-LABEL: @unknown_position_hides_lanes
// CHECK-NEXT: vector.insert
// CHECK-NEXT: vector.extract
func.func @unknown_position_hides_lanes(%v: vector<4xi32>, %x: i32, %at: index) -> i32 {
  %written = vector.insert %x, %v[%at] : i32 into vector<4xi32>
  %lane = vector.extract %written[0] : i32 from vector<4xi32>
  return %lane : i32
}

// CHECK-LABEL: @identities
// CHECK-NEXT: %[[SPREAD:.*]] = vector.broadcast %x
// CHECK-NEXT: return %v, %[[SPREAD]], %x
func.func @identities(%v: vector<2xi32>, %x: i32) -> (vector<2xi32>, vector<2xi32>, i32) {
  %lanes:2 = vector.to_elements %v : vector<2xi32>
  %rebuilt = vector.from_elements %lanes#0, %lanes#1 : vector<2xi32>
  %twice = vector.from_elements %x, %x : vector<2xi32>
  %second = vector.shuffle %twice, %rebuilt [2, 3] : vector<2xi32>, vector<2xi32>
  %same = vector.bitcast %second : vector<2xi32> to vector<2xi32>
  %again:2 = vector.to_elements %twice : vector<2xi32>
  return %same, %twice, %again#1 : vector<2xi32>, vector<2xi32>, i32
}

// CHECK-LABEL: @constant_masks
// CHECK-NEXT: %[[LOADED:.*]] = vector.load %m[%at]
// CHECK-NEXT: vector.store %v, %m[%at]
// CHECK-NEXT: %[[SUM:.*]] = vector.reduction <add>, %[[LOADED]]
// CHECK-NEXT: return %[[SUM]], %v
func.func @constant_masks(%m: memref<16xi32>, %at: index, %v: vector<2xi32>) -> (i32, vector<2xi32>) {
  %nine = arith.constant 9 : index
  %all = vector.create_mask %nine : vector<2xi1>
  %none = vector.constant_mask [0] : vector<2xi1>
  %loaded = vector.maskedload %m[%at], %all, %v : memref<16xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  vector.maskedstore %m[%at], %all, %v : memref<16xi32>, vector<2xi1>, vector<2xi32>
  vector.scatter %m[%at][%v], %none, %v : memref<16xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32>
  %kept = vector.gather %m[%at][%v], %none, %v : memref<16xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  %sum = vector.mask %all { vector.reduction <add>, %loaded : vector<2xi32> into i32 } : vector<2xi1> -> i32
  return %sum, %kept : i32, vector<2xi32>
}
