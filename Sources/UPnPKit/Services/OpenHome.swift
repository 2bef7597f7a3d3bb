import FoundationEssentials

/// The services of OpenHome players and servers.
package enum OpenHome {
    /// A list of ids as OpenHome sends it: four bytes each, big-endian, in base64.
    package struct IdArray: UPnPValue {
        package let ids: [UInt32]

        package init(_ ids: [UInt32]) { self.ids = ids }

        package init?(upnpText: String) {
            guard let data = Data(base64Encoded: upnpText, options: .ignoreUnknownCharacters), data.count % 4 == 0
            else { return nil }
            ids = data.withUnsafeBytes { bytes in
                stride(from: 0, to: bytes.count, by: 4).map {
                    UInt32(bigEndian: bytes.loadUnaligned(fromByteOffset: $0, as: UInt32.self))
                }
            }
        }

        package var upnpText: String { ids.map(\.bigEndian).withUnsafeBytes { Data($0).base64EncodedString() } }
    }

    static let transportStates = ["Playing", "Paused", "Stopped", "Buffering"]

    /// A player's identity, its sources and standby.
    package enum Product: String, UPnPService {
        case manufacturer = """
            Manufacturer() -> Name: ManufacturerName, Info: ManufacturerInfo, Url: ManufacturerUrl,
            ImageUri: ManufacturerImageUri
            """
        case model = "Model() -> Name: ModelName, Info: ModelInfo, Url: ModelUrl, ImageUri: ModelImageUri"
        case product = """
            Product() -> Room: ProductRoom, Name: ProductName, Info: ProductInfo, Url: ProductUrl,
            ImageUri: ProductImageUri
            """
        case attributes = "Attributes() -> Value: Attributes"
        case standby = "Standby() -> Value: Standby"
        case setStandby = "SetStandby(Value: Standby)"
        case sourceCount = "SourceCount() -> Value: SourceCount"
        case sourceXml = "SourceXml() -> Value: SourceXml"
        case sourceXmlChangeCount = "SourceXmlChangeCount() -> Value: SourceXmlChangeCount"
        case sourceIndex = "SourceIndex() -> Value: SourceIndex"
        case setSourceIndex = "SetSourceIndex(Value: SourceIndex)"
        case setSourceIndexByName = "SetSourceIndexByName(Value)"
        case source = "Source(Index: SourceIndex) -> SystemName, Type, Name, Visible: boolean"

        package static let declaration = ServiceDeclaration(
            .openHome, "Product", Self.self,
            .of(
                .string,
                """
                ManufacturerName ManufacturerInfo ManufacturerUrl ManufacturerImageUri ModelName ModelInfo ModelUrl
                ModelImageUri ProductRoom ProductName ProductInfo ProductUrl ProductImageUri SourceXml Attributes
                """
            ).evented,
            .of(.boolean, "Standby").evented, .of(.ui4, "SourceIndex SourceCount").evented,
            .of(.ui4, "SourceXmlChangeCount"))
    }

    /// What is playing, from whichever source.
    package enum Info: String, UPnPService {
        case counters = "Counters() -> TrackCount, DetailsCount, MetatextCount"
        case track = "Track() -> Uri, Metadata"
        case details = "Details() -> Duration, BitRate, BitDepth, SampleRate, Lossless, CodecName"
        case metatext = "Metatext() -> Value: Metatext"

        package static let declaration = ServiceDeclaration(
            .openHome, "Info", Self.self,
            .of(.ui4, "TrackCount DetailsCount MetatextCount Duration BitRate BitDepth SampleRate").evented,
            .of(.string, "Uri Metadata CodecName Metatext").evented, .of(.boolean, "Lossless").evented)
    }

    package enum Time: String, UPnPService {
        case time = "Time() -> TrackCount, Duration, Seconds"

        package static let declaration = ServiceDeclaration(
            .openHome, "Time", Self.self, .of(.ui4, "TrackCount Duration Seconds").evented)
    }

    package enum Volume: String, UPnPService {
        case characteristics = """
            Characteristics() -> VolumeMax, VolumeUnity, VolumeSteps, VolumeMilliDbPerStep, BalanceMax, FadeMax
            """
        case setVolume = "SetVolume(Value: Volume)"
        case volumeInc = "VolumeInc()"
        case volumeDec = "VolumeDec()"
        case volume = "Volume() -> Value: Volume"
        case volumeLimit = "VolumeLimit() -> Value: VolumeLimit"
        case setBalance = "SetBalance(Value: Balance)"
        case balanceInc = "BalanceInc()"
        case balanceDec = "BalanceDec()"
        case balance = "Balance() -> Value: Balance"
        case setFade = "SetFade(Value: Fade)"
        case fadeInc = "FadeInc()"
        case fadeDec = "FadeDec()"
        case fade = "Fade() -> Value: Fade"
        case setMute = "SetMute(Value: Mute)"
        case mute = "Mute() -> Value: Mute"

        package static let declaration = ServiceDeclaration(
            .openHome, "Volume", Self.self,
            .of(.ui4, "Volume VolumeLimit VolumeMax VolumeUnity VolumeSteps VolumeMilliDbPerStep BalanceMax FadeMax")
                .evented,
            .of(.i4, "Balance Fade").evented, .of(.boolean, "Mute").evented)
    }
}
