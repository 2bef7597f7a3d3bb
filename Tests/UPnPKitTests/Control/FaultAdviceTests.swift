import HearthBase
import Testing
import UPnPKit

@Suite struct FaultAdviceTests {
    private func failure(_ code: Int, from service: String) -> Failure {
        UPnPFault(code).explained(service: ServiceType("urn:schemas-upnp-org:service:\(service):1"), action: "Play")
    }

    @Test(arguments: ["AVTransport", "ContentDirectory", "Playlist", "Transport", "Product", "Volume", "Other"])
    func noAdviceNamesACommand(service: String) {
        let texts = (400..<900).map { failure($0, from: service).description }
        #expect(texts.filter { $0.contains("hearthcast") || $0.contains("`") } == [])
    }

    @Test func theRemedyOutlivesNamingTheDeviceButStaysOutOfJSON() throws {
        let full = failure(801, from: "Playlist").concerning("Kitchen")
        #expect(full.remedy == .shortenQueue)
        let fields = try JSON.decode([String: String].self, from: JSON.encode(full))
        #expect(fields.keys.sorted() == ["hint", "kind", "message"])
    }
}
