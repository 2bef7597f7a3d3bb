import HearthBase
import HearthNet
import Synchronization
import TestSupport
import Testing
import UPnPKit

@Suite(.sealedNetwork) struct VolumeTests {
    @Test func aScaleThatCouldNotBeReadIsNeverGuessed() async throws {
        let isAwake = Atomic(false)
        let levels = Mutex<[String]>([])
        let answer: HTTPServer.Handler = { request in
            if request.method == "POST" {
                let call = try XMLElement.parse(request.body).child("Body")?.child("SetVolume")
                levels.withLock { $0.append(call?.text(of: "DesiredVolume") ?? "") }
                return HTTPResponse()
            }
            guard isAwake.exchange(true, ordering: .relaxed) else {
                return HTTPResponse(body: .stream(length: 9) { _ in throw CancellationError() })
            }
            let variable = "<name>Volume</name><allowedValueRange><maximum>30</maximum></allowedValueRange>"
            return HTTPResponse(
                200,
                text: "<scpd><serviceStateTable><stateVariable>\(variable)</stateVariable></serviceStateTable></scpd>")
        }
        try await serving(answer) { origin in
            let text =
                "<root><device><serviceList><service><serviceType>t</serviceType><controlURL>c</controlURL><SCPDURL>s</"
            let device = try DeviceDescription(parsing: Array(text.utf8), location: #require(WebAddress(origin)))
            let volume = VolumeClient(RemoteService(try #require(device.services.first)))
            await #expect(throws: Failure.self) { try await volume.setVolume(30) }
            try await volume.setVolume(30)
        }
        #expect(levels.withLock { $0 } == ["9"])
    }
}
