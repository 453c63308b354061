package dev.fermata.internal.agent;

import dev.fermata.internal.takeover.CallSites;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.HashMap;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** Finds the loaded classes that need rewriting. To read a class's file costs far less than to have the JVM replace it. */
final class LoadedClasses {
    private final Transformer transformer;
    private final Map<String, JarFile> jars = new HashMap<>();

    private LoadedClasses(Transformer transformer) {
        this.transformer = transformer;
    }

    /** Also registers the transformer, so that no class falls between the two. */
    static Class<?>[] toRewrite(Instrumentation jvm, Transformer transformer) {
        LoadedClasses search = new LoadedClasses(transformer);
        search.warmUp();
        jvm.addTransformer(transformer, true);
        try {
            return Stream.of(jvm.getAllLoadedClasses())
                    .filter(type -> jvm.isModifiableClass(type) && search.needsRewriting(type))
                    .toArray(Class<?>[]::new);
        } finally {
            search.closeJars();
        }
    }

    /** Loads what the transformer needs, which it can't while one of those classes is being loaded. */
    private void warmUp() {
        var unusedOrigin = Origin.of("", getClass().getClassLoader(), getClass().getProtectionDomain());
        byte[] sample = read(CallSites.class, Type.getInternalName(CallSites.class));
        if (sample != null) {
            var unused = transformer.withCallSites("", Origin.LIBRARY, sample);
        }
    }

    private boolean needsRewriting(Class<?> type) {
        String name = type.getName().replace('.', '/');
        if (transformer.isHooked(name)) {
            return true;
        }
        Origin origin = Origin.of(name, type.getClassLoader(), type.getProtectionDomain());
        byte[] bytes = origin == Origin.EXEMPT ? null : read(type, name);
        try {
            return bytes != null && transformer.withCallSites(name, origin, bytes) != null;
        } catch (IllegalArgumentException | IndexOutOfBoundsException unreadableOrTooLarge) {
            return false;
        }
    }

    /** Null for a class that was generated. */
    private byte @Nullable [] read(Class<?> type, String name) {
        try (InputStream file = open(type, name + ".class")) {
            return file == null ? null : file.readAllBytes();
        } catch (IOException | URISyntaxException | IllegalArgumentException e) {
            return null;
        }
    }

    private @Nullable InputStream open(Class<?> type, String file) throws IOException, URISyntaxException {
        URL place = Origin.placeOf(type.getProtectionDomain());
        if (place == null
                || !place.getProtocol().equals("file")
                || !place.getPath().endsWith(".jar")) {
            return type.getResourceAsStream("/" + file);
        }
        // A class loader would search the whole class path for each.
        JarFile jar = jars.get(place.getPath());
        if (jar == null) {
            jar = new JarFile(new File(place.toURI()), false, JarFile.OPEN_READ, Runtime.version());
            jars.put(place.getPath(), jar);
        }
        JarEntry entry = jar.getJarEntry(file);
        return entry == null ? null : jar.getInputStream(entry);
    }

    private void closeJars() {
        for (JarFile jar : jars.values()) {
            try {
                jar.close();
            } catch (IOException ignored) {
                // It was only read.
            }
        }
    }
}
