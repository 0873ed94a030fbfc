// Writes a picture of up to 256 colours as an uncompressed PNG, so that the examples need no
// library.
#pragma once

#include <cstdint>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace support {

inline std::string big_endian(std::size_t number) {
  std::string bytes;
  for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(number >> shift);
  return bytes;
}

inline std::string png_chunk(const std::string& kind, const std::string& data) {
  std::uint32_t crc = ~0U;
  for (const char byte : kind + data) {
    crc ^= static_cast<unsigned char>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc % 2 == 0 ? 0 : 0xedb88320U);
  }
  return big_endian(data.size()) + kind + data + big_endian(~crc);
}

/// `palette` has a red, a green and a blue byte for each colour. A row has a colour's number for
/// each of its pixels, which are fewer than 65,535.
inline void write_png(const std::string& path, const std::string& palette,
                      const std::vector<std::string>& rows) {
  // A zlib stream, with one stored block for each row. A row starts with its filter: none.
  std::string stream = "\x78\x01";
  std::size_t low = 1;
  std::size_t high = 0;
  for (const std::string& row : rows) {
    const std::string block = '\0' + row;
    stream += static_cast<char>(&row == &rows.back());
    for (const std::size_t length : {block.size(), ~block.size()})
      stream += {static_cast<char>(length), static_cast<char>(length >> 8)};
    stream += block;
    for (const char byte : block) {
      low = (low + static_cast<unsigned char>(byte)) % 65521;
      high = (high + low) % 65521;
    }
  }
  const std::string indexed_bytes = {8, 3, 0, 0, 0};
  std::ofstream file(path, std::ios::binary);
  file << "\x89PNG\r\n\x1a\n"
       << png_chunk("IHDR", big_endian(rows[0].size()) + big_endian(rows.size()) + indexed_bytes)
       << png_chunk("PLTE", palette) << png_chunk("IDAT", stream + big_endian(high << 16 | low))
       << png_chunk("IEND", "");
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

}  // namespace support
