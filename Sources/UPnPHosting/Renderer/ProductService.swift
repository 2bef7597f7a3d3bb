import HearthBase
import HearthNet
import HubLocal
import UPnPKit

struct ProductService: RendererService {
    /// OpenHome apps label a player by its room.
    let room: String

    private static let sources = PlayerState.Source.allCases
    private static let sourceXML = {
        var writer = XMLWriter(declaration: false)
        writer.element("SourceList") { writer in
            for source in sources {
                writer.element("Source") { writer in
                    writer.element("Name", text: source.label)
                    writer.element("Type", text: source.rawValue)
                    writer.element("Visible", text: String(source != .cast))
                    writer.element("SystemName", text: source.label)
                }
            }
        }
        return writer.string
    }()

    func variables(of state: PlayerState) -> [String: any UPnPValue] {
        var values: [String: any UPnPValue] = [
            "ProductRoom": room, "Attributes": "Info Time Volume Transport", "Standby": state.settings.isInStandby,
            "SourceIndex": Self.sources.firstIndex(of: state.source) ?? 0, "SourceCount": Self.sources.count,
            "SourceXml": Self.sourceXML, "SourceXmlChangeCount": 0,
        ]
        for subject in ["Manufacturer", "Model", "Product"] {
            values[subject + "Name"] = Product.name
            for unused in ["Info", "Url", "ImageUri"] { values[subject + unused] = "" }
        }
        return values
    }

    func perform(
        _ action: OpenHome.Product, _ call: ActionCall, on renderer: isolated Renderer
    ) throws -> [any UPnPValue]? {
        switch action {
        case .source:
            let source = try Self.source(at: call.int("Index"))
            return [source.label, source.rawValue, source.label, source != .cast]
        case .setSourceIndex: try renderer.change { $0.select(try Self.source(at: call.int("Value"))) }
        case .setSourceIndexByName:
            let source = try Self.source(at: Self.sources.firstIndex { $0.label == call["Value"] })
            renderer.change { $0.select(source) }
        case .setStandby: renderer.change { $0.setStandby(call.bool("Value")) }
        case .manufacturer, .model, .product, .attributes, .standby, .sourceCount, .sourceXml, .sourceXmlChangeCount,
            .sourceIndex:
            break
        }
        return nil
    }

    private static func source(at index: Int?) throws -> PlayerState.Source {
        guard let index, sources.indices.contains(index) else { throw UPnPFault(801, "Source not found") }
        return sources[index]
    }
}

extension PlayerState.Source {
    fileprivate var label: String { self == .cast ? "UPnP AV" : rawValue }
}
