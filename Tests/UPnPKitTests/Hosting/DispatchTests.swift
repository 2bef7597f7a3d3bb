import HearthBase
import HearthNet
import Testing

@testable import UPnPKit

@Suite struct DispatchTests {
    static let service = HostedService(RenderingControl.self) { action, call in
        switch action {
        case .getVolume: return [call["Channel"] == "Master" ? 7 : 0]
        case .selectPreset: throw Failure(.system, "The disk is full.")
        default: return []
        }
    }

    static func request(_ action: String, _ arguments: SOAPArguments) -> HTTPRequest {
        let type = RenderingControl.declaration.type
        return HTTPRequest(
            "POST", "/", headers: ["SOAPAction": SOAP.actionHeader(action, serviceType: type)],
            body: SOAP.request(action, serviceType: type, arguments: arguments))
    }

    static func result(of request: HTTPRequest) async throws -> (status: Int, Result<SOAPArguments, any Error>) {
        let response = await service.control(request)
        guard case .bytes(let body) = response.body else { throw Failure(.invalid, "no body") }
        return (response.status, Result { try SOAP.parseResponse(body) })
    }

    @Test func argumentsMayComeInAnyOrderAndCase() async throws {
        let (status, result) = try await Self.result(
            of: Self.request("GetVolume", ["channel": "master", "InstanceID": " 0"]))
        #expect(status == 200)
        #expect(try result.get() == ["CurrentVolume": "7"])
    }

    @Test(
        arguments: [
            ("Explode", [:], 401),
            ("GetVolume", ["InstanceID": "0"], 402),
            ("GetVolume", ["InstanceID": "-1", "Channel": "Master"], 402),
            ("GetVolume", ["InstanceID": "99999999999999999999", "Channel": "Master"], 402),
            ("GetVolume", ["InstanceID": "0", "Channel": "LF"], 600),
            ("SetVolume", ["InstanceID": "0", "Channel": "Master", "DesiredVolume": "101"], 601),
            ("SetMute", ["InstanceID": "0", "Channel": "Master", "DesiredMute": "maybe"], 402),
            ("SelectPreset", ["InstanceID": "0", "PresetName": "Loud"], 701),
            ("SelectPreset", ["InstanceID": "0", "PresetName": "FactoryDefaults"], 501),
        ] as [(String, SOAPArguments, Int)])
    func refusesWithTheRightFault(action: String, arguments: SOAPArguments, code: Int) async throws {
        let (status, result) = try await Self.result(of: Self.request(action, arguments))
        #expect(status == 500)
        #expect(#expect(throws: UPnPFault.self) { try result.get() }?.code == code)
    }

    @Test func aCallThatAWebFormCouldSendIsRefused() async {
        var request = Self.request("GetVolume", ["InstanceID": "0", "Channel": "Master"])
        request.headers = [:]
        #expect(await Self.service.control(request).status == 400)
    }

    @Test func lastChangeHoldsOnlyWhatChanged() throws {
        let events = EventPublisher(lastChange: .renderingControl)
        let variables = RenderingControl.declaration.variables
        events.publish(["Volume": 5, "Mute": false])
        let first = try #require(events.event(since: nil, variables: variables))
        events.publish(["Volume": 5, "Mute": false])
        #expect(events.event(since: first.revision, variables: variables) == nil)
        events.publish(["Volume": 6, "Mute": false])
        let second = try #require(events.event(since: first.revision, variables: variables))
        let text = try XMLElement.parse(second.body).descendant("LastChange")?.text
        #expect(
            text == """
                <Event xmlns="urn:schemas-upnp-org:metadata-1-0/RCS/"><InstanceID val="0">\
                <Volume channel="Master" val="6"/></InstanceID></Event>
                """)
    }
}
