import HearthBase
import Testing

@Suite struct QuantityTests {
    @Test(arguments: [
        "-1", "2147483647", "4294967295", "9223372036854775807", "18446744073709551615", "NOT_IMPLEMENTED", "", "1e3",
    ])
    func eachWayToSayUnknownIsUnknown(text: String) {
        for quantity in [Quantity.bytes, .count, .seconds, .milliseconds, .volume, .pixels, .sampleRate, .channels] {
            #expect(quantity.read(text) == nil)
        }
    }

    @Test func realValuesAreRead() {
        #expect(Quantity.bytes.read(" 80000000000 ") == 80_000_000_000)
        #expect(Quantity.volume.read("0") == 0)
        #expect(Quantity.volume.read("65535") == nil)
        #expect([12.5, 1e300, -1, .nan].map(Quantity.seconds.checked) == [12.5, nil, nil, nil])
    }
}
