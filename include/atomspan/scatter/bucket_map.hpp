// Renumbers keys as a bucket, and a place in it.
//
// Short stretches of neighbours stay together, so that a bucket's commits fill whole sectors. The
// stretches are dealt out by a hash, so that no range or stride of keys falls in a few buckets, or
// in one bank.
#pragma once

#include <atomspan/core/config.hpp>

namespace ATOMSPAN_NAMESPACE::detail {

struct bucket_map {
  ATOMSPAN_FUNCTION unsigned buckets() const { return 1U << bucket_bits; }
  ATOMSPAN_FUNCTION unsigned places() const { return 1U << place_bits; }

  template <class Key>
  ATOMSPAN_FUNCTION unsigned bucket_of(Key key) const {
    return (static_cast<unsigned>(key) ^ hash(key >> lap_bits())) >> stretch_bits & (buckets() - 1);
  }

  template <class Key>
  ATOMSPAN_FUNCTION unsigned place_of(Key key) const {
    return (static_cast<unsigned>(key >> bucket_bits) & ~stretch_mask()) |
           ((static_cast<unsigned>(key) ^ hash(key >> lap_bits())) & stretch_mask());
  }

  /// The bucket, above the place.
  ATOMSPAN_FUNCTION unsigned renumbered(unsigned key) const {
    return bucket_of(key) * places() + place_of(key);
  }

  /// For what has no bin: it is in one more bucket, which nobody reads.
  ATOMSPAN_FUNCTION unsigned no_key() const { return buckets() << place_bits; }

  template <class Key>
  ATOMSPAN_FUNCTION Key key_of(unsigned bucket, Key place) const {
    const Key lap = place >> stretch_bits;
    return lap << lap_bits() | ((bucket << stretch_bits | (place & stretch_mask())) ^ hash(lap));
  }

  /// A lap has one stretch of each bucket.
  ATOMSPAN_FUNCTION int lap_bits() const { return stretch_bits + bucket_bits; }
  ATOMSPAN_FUNCTION unsigned stretch_mask() const { return (1U << stretch_bits) - 1; }
  template <class Key>
  ATOMSPAN_FUNCTION unsigned hash(Key lap) const {
    return static_cast<unsigned>(lap) * 0x9e3779b9U >> (32 - lap_bits());
  }

  int stretch_bits;
  int bucket_bits;
  int place_bits;
};

}  // namespace ATOMSPAN_NAMESPACE::detail
