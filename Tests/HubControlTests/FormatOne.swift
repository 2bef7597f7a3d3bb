/// Records byte for byte as the release of state format 1 wrote them. None is ever changed.
enum FormatOne {
    static let song = #"""
        {"alternatives":[],"path":"/run/media/music/Café.flac","track":{"album":"Blue","artist":"Joni",\#
        "artwork":"/cover/31c6aa988760ca28e487e9ad37073658.jpg",\#
        "dlnaFeatures":"DLNA.ORG_OP=01;DLNA.ORG_CI=0;DLNA.ORG_FLAGS=01700000000000000000000000000000",\#
        "duration":100,"kind":"audio","mimeType":"audio/x-flac","sampleRate":44100,"size":1244095,\#
        "title":"Café","url":"/cast/2c3cccde7d03f802cde4d717a8172993.flac"}}
        """#
    static let film = #"""
        {"alternatives":[],"path":"/run/media/Film.mkv",\#
        "track":{"artwork":"/cover/5532354bac2871a8c5918fbcfaa84e05.jpg",\#
        "dlnaFeatures":"DLNA.ORG_OP=01;DLNA.ORG_CI=0;DLNA.ORG_FLAGS=01700000000000000000000000000000",\#
        "duration":200,"kind":"video","mimeType":"video/x-matroska","size":2630613,\#
        "subtitles":"/subtitles/e22beb9b89ea4f5498b02031f599fbaa.srt","title":"Film",\#
        "url":"/cast/ef6e9e8542a643af6f388ce876128fa6.mkv"}}
        """#
    static let address = #"""
        {"alternatives":[],\#
        "track":{"dlnaFeatures":"DLNA.ORG_OP=01;DLNA.ORG_CI=0;DLNA.ORG_FLAGS=01700000000000000000000000000000",\#
        "kind":"audio","mimeType":"audio/mpeg","size":1601036,"title":"song",\#
        "url":"http://192.168.77.1:34917/song.mp3"}}
        """#
    static let loopback = #"""
        {"alternatives":[],\#
        "track":{"dlnaFeatures":"DLNA.ORG_OP=01;DLNA.ORG_CI=0;DLNA.ORG_FLAGS=01700000000000000000000000000000",\#
        "kind":"audio","mimeType":"audio/mpeg","size":1601036,"title":"song",\#
        "url":"http://127.0.0.1:55627/song.mp3"}}
        """#
    static let photo = #"""
        {"alternatives":[{"dlnaFeatures":"DLNA.ORG_PN=JPEG_MED;DLNA.ORG_CI=1;DLNA.ORG_FLAGS=00F00000000000000000000000000000",\#
        "mimeType":"image/jpeg","url":"http://192.168.77.4:8200/Resized/22.jpg?width=1024,height=767"},\#
        {"dlnaFeatures":"DLNA.ORG_PN=JPEG_SM;DLNA.ORG_CI=1;DLNA.ORG_FLAGS=00F00000000000000000000000000000",\#
        "mimeType":"image/jpeg","url":"http://192.168.77.4:8200/Resized/22.jpg?width=640,height=479"},\#
        {"dlnaFeatures":"DLNA.ORG_PN=JPEG_TN;DLNA.ORG_CI=1;DLNA.ORG_FLAGS=00F00000000000000000000000000000",\#
        "mimeType":"image/jpeg","url":"http://192.168.77.4:8200/Resized/22.jpg?width=160,height=119"}],\#
        "track":{"artwork":"http://192.168.77.4:8200/Resized/22.jpg?width=160,height=119",\#
        "dlnaFeatures":"DLNA.ORG_PN=JPEG_LRG;DLNA.ORG_OP=01;DLNA.ORG_CI=0;DLNA.ORG_FLAGS=00F00000000000000000000000000000",\#
        "kind":"image","mimeType":"image/jpeg","size":56792,"title":"photo",\#
        "url":"http://192.168.77.4:8200/MediaItems/22.jpg"}}
        """#
    static let own = #"""
        {"alternatives":[],"track":{"album":"Blue","artist":"Joni",\#
        "artwork":"http://192.168.77.1:8721/library/medium/58b21ce61b92938c.jpg",\#
        "dlnaFeatures":"DLNA.ORG_OP=01;DLNA.ORG_CI=0;DLNA.ORG_FLAGS=01700000000000000000000000000000",\#
        "duration":100,"kind":"audio","mimeType":"audio/x-flac","sampleRate":44100,"size":1244095,"title":"two",\#
        "url":"http://192.168.77.1:8721/library/media/58b26fe2cc39aac3.flac"}}
        """#
    static let handed = #"""
        [{"alternatives":[],"path":"/run/media/music/Café.flac","track":{"album":"Blue","artist":"Joni",\#
        "artwork":"/cover/4b0b40f2a3ffb1d12d99e91d688daf49.jpg",\#
        "dlnaFeatures":"DLNA.ORG_OP=01;DLNA.ORG_CI=0;DLNA.ORG_FLAGS=01700000000000000000000000000000",\#
        "duration":100,"kind":"audio","mimeType":"audio/x-flac","size":1244095,"title":"Café",\#
        "url":"/cast/0f76f0927d9a9546fb234ec89178c6ea.flac"}}]
        """#
    static let playing = #"""
        {"current":2,"hasRunOut":false,"isGapless":true,"owner":2767476112199149973,"slideSeconds":8,\#
        "watch":{"current":{"entry":2,"needsHub":true,"track":{"album":"Blue","artist":"Joni",\#
        "artwork":"http://192.168.77.1:8721/cover/31c6aa988760ca28e487e9ad37073658.jpg",\#
        "dlnaFeatures":"DLNA.ORG_OP=01;DLNA.ORG_CI=0;DLNA.ORG_FLAGS=01700000000000000000000000000000",\#
        "duration":100,"kind":"audio","mimeType":"audio/x-flac","sampleRate":44100,"size":1244095,"title":"two",\#
        "url":"http://192.168.77.1:8721/cast/5d11ac138f3785f7eec79e25a84e417b.flac"}},\#
        "formerURL":"http://192.168.77.1:8721/cast/2c3cccde7d03f802cde4d717a8172993.flac","hasStarted":true,\#
        "isResting":false,"isRunning":true,"loadedAt":1798278301.2414749,"next":{"entry":3,"needsHub":true,\#
        "track":{"album":"Blue","artist":"Joni",\#
        "artwork":"http://192.168.77.1:8721/cover/31c6aa988760ca28e487e9ad37073658.jpg",\#
        "dlnaFeatures":"DLNA.ORG_OP=01;DLNA.ORG_CI=0;DLNA.ORG_FLAGS=01700000000000000000000000000000",\#
        "duration":100,"kind":"audio","mimeType":"audio/x-flac","sampleRate":44100,"size":1244095,\#
        "title":"three","url":"http://192.168.77.1:8721/cast/b17c821114c305c01a0972bb2ec350ce.flac"}},\#
        "position":20,"positionAt":1798278303.6532815,"positionMoves":true,"seenAt":1798278303.6523337,\#
        "slideSeconds":8,"wasAway":false}}
        """#
    static let converting = #"""
        {"current":2,"hasRunOut":false,"isGapless":true,"owner":8343677198950597547,"slideSeconds":8,\#
        "watch":{"current":{"entry":2,"needsHub":true,"offset":100,\#
        "track":{"artwork":"http://192.168.77.1:8721/cover/5532354bac2871a8c5918fbcfaa84e05.jpg",\#
        "dlnaFeatures":"DLNA.ORG_OP=10;DLNA.ORG_CI=1;DLNA.ORG_FLAGS=01700000000000000000000000000000",\#
        "duration":200,"kind":"video","mimeType":"video/mpeg",\#
        "subtitles":"http://192.168.77.1:8721/stream/9222af946631bdb89025616bf8e553a4.srt","title":"Film",\#
        "url":"http://192.168.77.1:8721/stream/efcf7227f032c48ba910d4d3e4c21c74.ts"}},\#
        "formerURL":"http://192.168.77.1:8721/cast/7e1434a1e680c01b0105df65c6f34234.flac","hasStarted":true,\#
        "isResting":false,"isRunning":false,"loadedAt":1798278304.8792255,"position":2.001875162124634,\#
        "positionAt":1798278306.9358895,"positionMoves":true,"seenAt":1798278306.9340143,"slideSeconds":8,\#
        "wasAway":false}}
        """#
    static let shuffled = #"""
        {"ids":[1,2,3,4,5,6],"lastID":6,"repeats":"all","shuffled":[1,2,6,3,5,4]}
        """#
    static let inOrder = #"""
        {"ids":[2,3],"lastID":3,"repeats":"off"}
        """#
    static let relay = #"""
        {"mimeType":"audio/mpeg","source":"http://127.0.0.1:55627/song.mp3","start":0}
        """#
    static let conversion = #"""
        {"conversion":{"channels":1,"copiesAudio":false,"copiesVideo":true,"duration":200,"format":"ts",\#
        "mimeType":"video/mpeg","sampleRate":44100},"mimeType":"video/x-matroska",\#
        "source":"/cast/ef6e9e8542a643af6f388ce876128fa6.mkv","start":100,\#
        "subtitles":"http://192.168.77.1:8721/stream/9222af946631bdb89025616bf8e553a4.srt"}
        """#
    static let subtitles = #"""
        {"mimeType":"text/srt","source":"/subtitles/e22beb9b89ea4f5498b02031f599fbaa.srt","start":100}
        """#
}
