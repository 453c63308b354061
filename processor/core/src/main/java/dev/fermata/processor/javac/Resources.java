package dev.fermata.processor.javac;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Symbol.ModuleSymbol;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.ModuleElement;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileManager.Location;

/** Reads the resources of libraries. It takes a class loader, as javac's file manager hides a jar's META-INF. */
final class Resources {
    private final JavaFileManager files;

    /** Kept, since each opens every jar of its path. */
    private final Map<Location, ClassLoader> loaders = new HashMap<>();

    Resources(JavaFileManager files) {
        this.files = files;
    }

    Map<ModuleElement, List<String>> read(ModuleSymbol reader, String name) throws IOException {
        Set<ModuleSymbol> modules = new LinkedHashSet<>(List.of(reader));
        modules.addAll(reader.readModules);
        Map<ModuleElement, List<String>> found = new LinkedHashMap<>();
        for (ModuleSymbol module : modules) {
            List<String> lines = new ArrayList<>();
            Location classes = (module.flags() & Flags.SYSTEM_MODULE) == 0 ? module.classLocation : null;
            for (Location location : Arrays.asList(classes, module.patchLocation, module.patchOutputLocation)) {
                if (location != null) {
                    lines.addAll(read(location, name));
                }
            }
            found.put(module, lines);
        }
        return found;
    }

    private List<String> read(Location location, String name) throws IOException {
        ClassLoader loader = loaders.computeIfAbsent(location, files::getClassLoader);
        List<String> lines = new ArrayList<>();
        for (URL resource : loader == null ? List.<URL>of() : Collections.list(loader.getResources(name))) {
            URLConnection connection = resource.openConnection();
            // A build daemon would keep the jar open, and read the old one after it has been built again.
            connection.setUseCaches(false);
            try (InputStream in = connection.getInputStream()) {
                new String(in.readAllBytes(), UTF_8).lines().forEach(lines::add);
            }
        }
        return lines;
    }

    void close() throws IOException {
        for (ClassLoader loader : loaders.values()) {
            if (loader instanceof Closeable jars) {
                jars.close();
            }
        }
        loaders.clear();
    }
}
