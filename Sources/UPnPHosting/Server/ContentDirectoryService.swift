import HearthBase
import HearthNet
import HubLocal
import MediaLibrary
import UPnPKit

/// The library as a ContentDirectory.
struct ContentDirectoryService: Sendable {
    /// Keeps a reply within what a client will take. The rest is there for the next page.
    private static let largestPage = 25_000
    private static let mostContainersInEvent = 200

    let library: Library
    private let events = EventPublisher()

    var hosted: HostedService {
        var service = HostedService(ContentDirectory.self, events: events) { try await perform($0, $1) }
        service.mend = { action, arguments in
            // An Xbox says ContainerID in Browse, and many clients leave out what they have no use for.
            if arguments["ObjectID"] == nil, let id = arguments["ContainerID"] { arguments.append("ObjectID", id) }
            for name in ["Filter", "SortCriteria", "CategoryType", "RID"] where arguments[name] == nil {
                arguments.append(name, "")
            }
        }
        return service
    }

    /// Tells subscribers of changes until it is cancelled.
    func publishUpdates() async {
        let changes = library.changes()
        events.publish(["SystemUpdateID": library.updateID])
        for await update in changes {
            let containers =
                LibraryView.allCases.map(ObjectID.view) + update.containers.prefix(Self.mostContainersInEvent)
            let pairs = containers.map { "\($0),\(update.id)" }.joined(separator: ",")
            events.publish(["SystemUpdateID": update.id, "ContainerUpdateIDs": pairs])
        }
    }

    private func perform(_ action: ContentDirectory, _ call: ActionCall) async throws -> [any UPnPValue] {
        switch action {
        case .browse: return try await browse(call)
        case .search: return try await search(call)
        case .getSearchCapabilities: return [SearchProperty.searchCapabilities]
        case .getSortCapabilities: return [SearchProperty.sortCapabilities]
        case .getSystemUpdateID: return [library.updateID]
        case .getFeatureList: return [Self.featureList]
        case .setBookmark:
            let quirks = ClientQuirks(for: call.request)
            guard case .file(let id) = ObjectPath(call["ObjectID"])?.object,
                try await !library.objects([.file(id)]).isEmpty
            else { throw UPnPFault.noObject }
            try library.settings.setBookmark(
                in: id, seconds: call.int("PosSecond") / (quirks.bookmarkUnit?.rawValue ?? 1))
            return []
        }
    }

    private func browse(_ call: ActionCall) async throws -> [any UPnPValue] {
        let presenter = DIDLPresenter(for: call.request, settings: library.settings)
        let name = call["ObjectID"].trimmed
        let updateID = library.updateID
        guard let path = presenter.quirks.path(of: name) else { throw UPnPFault.noObject }
        do {
            guard call["BrowseFlag"] == "BrowseDirectChildren" else {
                var object = try await presenter.describe(library.object(path.object), in: path.container)
                object.id = name
                return [DIDL.document([object], filter: DIDLFilter(call["Filter"])), 1, 1, updateID]
            }
            let sort = try [SortKey](criteria: call["SortCriteria"])
            return try await reply(
                to: call, listing: .children(of: path.object, sort: sort), in: path.text, by: presenter) + [updateID]
        } catch let failure as Failure where failure.kind == .notFound || failure.kind == .invalid {
            throw try await library.objects([path.object]).isEmpty ? UPnPFault.noObject : .noContainer
        }
    }

    private func search(_ call: ActionCall) async throws -> [any UPnPValue] {
        let presenter = DIDLPresenter(for: call.request, settings: library.settings)
        guard let scope = presenter.quirks.path(of: call["ContainerID"].trimmed)?.object else {
            throw UPnPFault.noContainer
        }
        let filter = try SearchCriteria.parse(call["SearchCriteria"])
        let sort = try [SortKey](criteria: call["SortCriteria"])
        let updateID = library.updateID
        do {
            return try await reply(to: call, listing: .search(filter, in: scope, sort: sort), in: nil, by: presenter)
                + [updateID]
        } catch let failure as Failure where failure.kind == .notFound || failure.kind == .invalid {
            throw UPnPFault.noContainer
        }
    }

    private func reply(to call: ActionCall, listing: Listing, in container: String?, by presenter: DIDLPresenter)
        async throws -> [any UPnPValue]
    {
        let style = presenter.style(in: container, filter: DIDLFilter(call["Filter"]))
        let page = try await library.page(
            of: listing, from: call.int("StartingIndex"), count: Self.count(call), in: style)
        return [DIDL.document(around: page.bytes), page.count, page.total]
    }

    /// A count of 0 asks for everything.
    private static func count(_ call: ActionCall) -> Int {
        call.int("RequestedCount") == 0 ? largestPage : min(call.int("RequestedCount"), largestPage)
    }

    /// Where a Samsung TV starts to browse for each kind of media.
    private static let featureList: String = {
        var writer = XMLWriter()
        writer.open("Features", ["xmlns": "urn:schemas-upnp-org:av:avs"])
        writer.element("Feature", ["name": "samsung.com_BASICVIEW", "version": "1"]) { writer in
            for (view, type) in [
                (LibraryView.music, DIDLClass.audio), (.videos, DIDLClass.video), (.photos, DIDLClass.image),
            ] {
                writer.empty("container", ["id": view.rawValue, "type": type])
            }
        }
        writer.close()
        return writer.string
    }()
}

extension ClientQuirks {
    fileprivate func path(of id: String) -> ObjectPath? { aliases[id].map { ObjectPath(.view($0)) } ?? ObjectPath(id) }
}

extension UPnPFault {
    fileprivate static let noObject = UPnPFault(701, "No such object")
    fileprivate static let noContainer = UPnPFault(710, "No such container")
}
