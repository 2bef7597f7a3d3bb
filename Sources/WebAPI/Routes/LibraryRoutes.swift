import Hub
import HubControl
import MediaModel

extension API {
    static let libraries: [any AnyOperation] = [
        browse, showTrail, showInitials, searchLibraries, showMatches, showArtwork,
    ]

    package struct Browsing: Message {
        package var device: String?
        /// A container's id, or else its path of titles. With neither, the root.
        package var id: String?
        package var path: String?
        package var start: Int?
        package var count: Int?
        package var sort: Arrangement.Order?
        /// Words that each entry must have in its title, artist or album.
        package var filter: String?

        package init(device: String?, path: String?, start: Int?, count: Int) {
            self.device = device
            self.path = path
            self.start = start
            self.count = count
        }
    }

    struct OnEntry: Message {
        var device: String?
        var id: String
    }

    package struct LibrarySearch: Message {
        package var text: String
        /// Left out, every library is searched.
        package var library: String?
        /// Both count within each library.
        package var start: Int?
        package var count: Int?

        package init(text: String, library: String?, start: Int?, count: Int) {
            self.text = text
            self.library = library
            self.start = start
            self.count = count
        }
    }

    struct Lettering: Message {
        var device: String?
        var id: String
        var sort: Arrangement.Order?
    }

    struct Matching: Message {
        var device: String?
        var text: String
        /// Left out, all of them.
        var group: Matches.Group?
        /// Both count within each group.
        var start: Int?
        var count: Int?
    }

    struct OnPicture: Message {
        var id: String
    }

    package static let browse = Operation<Browsing, LibraryPage>(
        "GET /devices/{device}/browse", "A stretch of what a library's container holds",
        encoded: { input, call in
            let stretch = try Stretch(start: input.start, count: input.count, call: call)
            return try await call.hub.playback.libraries.browse(
                input.device, id: input.id, path: input.path, as: Arrangement(order: input.sort, filter: input.filter),
                from: stretch.start, limit: stretch.count)
        })

    static let showTrail = Operation<OnEntry, [LibraryEntry]>(
        "GET /devices/{device}/trail", "An entry's ancestors below the root, then the entry itself"
    ) { input, call in
        try await call.hub.playback.libraries.trail(input.device, to: input.id)
    }

    package static let searchLibraries = Operation<LibrarySearch, [LibraryPage]>(
        "GET /search", "Search one library or all"
    ) { input, call in
        let stretch = try Stretch(start: input.start, count: input.count, call: call)
        return try await call.hub.playback.libraries.search(
            input.library, for: input.text, from: stretch.start, limit: stretch.count)
    }

    static let showInitials = Operation<Lettering, [Initial]>(
        "GET /devices/{device}/initials", "Where each letter begins in a container that is listed by name"
    ) { input, call in
        try await call.hub.playback.libraries.initials(input.device, id: input.id, order: input.sort)
    }

    static let showMatches = Operation<Matching, [Matches]>(
        "GET /devices/{device}/matches", "Search one library, and group the results by kind"
    ) { input, call in
        let stretch = try Stretch(start: input.start, count: input.count, call: call)
        return try await call.hub.playback.libraries.matches(
            input.device, for: input.text, in: input.group.map { [$0] } ?? Matches.Group.allCases, from: stretch.start,
            limit: stretch.count)
    }

    static let showArtwork = RawOperation<OnPicture>(
        "GET /artwork/{id}", "A picture that a list or a status named", gives: "image/*"
    ) { input, call in
        try await call.hub.playback.artwork.picture(input.id)
    }
}
