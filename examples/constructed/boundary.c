/* A constructed example: a bug that needs a boundary value and a rare condition together.
 *
 * A packet gets a byte of padding if it is urgent or compressed, and by mistake two if it is both. That
 * overruns the frame only at the last length that the check lets through.
 * The plan fuzzes it under AddressSanitizer. */
#include <stdint.h>
#include <string.h>

enum { FRAME_BYTES = 40961, URGENT = 0x5a17, COMPRESSED = 0x2c6b };

struct packet {
    uint32_t length, priority, encoding;
};

static volatile unsigned char frame[FRAME_BYTES + 1];

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size);

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size)
{
    struct packet packet = {0};
    if (size < sizeof packet)
        return 0;
    memcpy(&packet, data, sizeof packet);
    if (packet.length >= FRAME_BYTES)
        return 0;
    size_t end = packet.length;
    if (packet.priority == URGENT || packet.encoding == COMPRESSED)
        end += (size_t)(packet.priority == URGENT) + (packet.encoding == COMPRESSED);
    frame[end] = 0;
    return 0;
}
