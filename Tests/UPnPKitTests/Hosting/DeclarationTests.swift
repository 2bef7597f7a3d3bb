import Testing

@testable import UPnPKit

@Suite struct DeclarationTests {
    static let all: [any UPnPService.Type] = [
        AVTransport.self, RenderingControl.self, ConnectionManager.self, ContentDirectory.self,
        MediaReceiverRegistrar.self, SonosService.Transport.self, SonosService.ZoneGroupTopology.self,
        SonosService.GroupRenderingControl.self, OpenHome.Product.self, OpenHome.Playlist.self, OpenHome.Info.self,
        OpenHome.Time.self, OpenHome.Volume.self, OpenHome.Radio.self, OpenHome.Transport.self, OpenHome.Sender.self,
        OpenHome.Receiver.self, OpenHome.PlaylistManager.self,
    ]

    @Test(arguments: all.map { $0.declaration })
    func namesAreDistinctAndWellFormed(declaration: ServiceDeclaration) {
        let variables = declaration.variables.map(\.name)
        #expect(Set(variables).count == variables.count)
        for action in declaration.actions {
            let names = [action.name] + (action.inputs + action.outputs).map(\.name)
            #expect(names.allSatisfy { $0.allSatisfy { $0.isLetter || $0 == "_" } && !$0.isEmpty })
        }
    }

    @Test func argumentsTakeTheirTypesFromVariables() {
        let insert = OpenHome.Playlist.insert.signature
        #expect(insert.inputs.map(\.name) == ["AfterId", "Uri", "Metadata"])
        #expect(insert.inputs.map(\.variable.name) == ["Id", "A_ARG_TYPE_Uri", "A_ARG_TYPE_Metadata"])
        #expect(insert.outputs.map(\.variable.type) == [.ui4])
        #expect(OpenHome.Playlist.seekSecondAbsolute.signature.inputs.map(\.variable.type) == [.ui4])
        #expect(OpenHome.Playlist.seekSecondRelative.signature.inputs.map(\.variable.type) == [.i4])
        #expect(MediaReceiverRegistrar.declaration.id == "urn:microsoft.com:serviceId:X_MS_MediaReceiverRegistrar")
    }

    @Test(arguments: [([2, 20, 19], "AAAAAgAAABQAAAAT"), ([], ""), ([UInt32.max], "/////w==")])
    func idArraysAreBigEndianBase64(ids: [UInt32], text: String) {
        #expect(OpenHome.IdArray(ids).upnpText == text)
        #expect(OpenHome.IdArray(upnpText: text)?.ids == ids)
    }

    @Test func aBrokenIdArrayIsRefused() { #expect(OpenHome.IdArray(upnpText: "AAAA") == nil) }

    @Test(arguments: [
        ("ssdp:all", "urn:x:service:Product:2"), ("urn:x:service:Product:2", "urn:x:service:Product:2"),
        ("urn:x:service:Product:1", "urn:x:service:Product:1"), ("urn:x:service:Product:3", nil),
        ("urn:x:service:Product:", nil), ("urn:x:service:Products:1", nil), ("upnp:rootdevice", nil),
    ])
    func searchesAreAnsweredInTheVersionAskedFor(search: String, answer: String?) {
        let advertisement = Advertisement(target: "urn:x:service:Product:2", udn: "uuid:a", path: "/a.xml")
        #expect(advertisement.answering(search)?.target == answer)
    }
}
