import HearthBase
import HearthNet
import SimulatorSupport
import Synchronization
import UPnPKit

/// The least of an OpenHome player that can be grouped: version 1 of Product, Sender, Receiver and Volume, with a
/// volume that goes to 50.
package final class SimulatedSongcast: Sendable {
    private let mood = MoodSwitch()
    private let name: String
    private let address: IPv4Address
    private let server: HTTPServer
    private let state = Mutex((sender: "", isFollowing: false, volume: 10))

    package init(name: String, on interface: NetworkInterface) throws {
        self.name = name
        address = interface.address
        server = try HTTPServer(port: 0)
    }

    package func run() async throws {
        let product = HostedService(OpenHome.Product.self) { [self] action, _ in
            switch action {
            case .sourceXml:
                ["<SourceList><Source><Type>Analog</Type></Source><Source><Type>Receiver</Type></Source></SourceList>"]
            case .sourceIndex: [state.withLock { $0.sender.isEmpty ? 0 : 1 }]
            default: throw UPnPFault.invalidAction
            }
        }
        let sender = HostedService(OpenHome.Sender.self) { [name] _, _ in
            var channel = DIDLObject(id: "0", parentID: "", title: name, upnpClass: DIDLClass.audio)
            channel.resources = [
                DIDLResource(
                    url: "ohz://239.255.255.250:51972/\(name)", protocolInfo: ProtocolInfo(parsing: "ohz:*:*:u"))
            ]
            return [DIDL.document([channel])]
        }
        let receiver = HostedService(OpenHome.Receiver.self) { [self] action, call in
            state.withLock { state in
                switch action {
                case .sender: return [state.sender, ""]
                case .transportState: return [state.isFollowing ? "Playing" : "Stopped"]
                case .setSender: state.sender = call["Uri"]
                case .play, .stop: state.isFollowing = action == .play
                }
                return []
            }
        }
        let volume = HostedService(OpenHome.Volume.self) { [self] action, call in
            switch action {
            case .characteristics: return [50, 40, 50, 1024, 0, 0]
            case .volume: return [state.withLock(\.volume)]
            case .setVolume: state.withLock { $0.volume = call.int("Value") }
            default: throw UPnPFault.invalidAction
            }
            return []
        }
        let device = HostedDevice(
            path: "/device.xml", type: "urn:linn-co-uk:device:Source:1", udn: "uuid:\(name).local", name: name,
            services: [product, sender, receiver, volume])
        try await device.serve(on: server, at: address, mood: mood)
    }

    package var summary: JSON {
        state.withLock {
            ["sender": .string($0.sender), "following": .bool($0.isFollowing), "volume": JSON($0.volume)]
        }
    }
}
