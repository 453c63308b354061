package dev.fermata.context;

import org.jspecify.annotations.Nullable;

/** The context of one library, which is read and written as a whole. Its class is loaded only if the library is there. */
interface Library {
    /** Null stands for an empty one. */
    @Nullable
    Object capture();

    void install(@Nullable Object state);

    static boolean isPresent(String className) {
        try {
            Class<?> found = Class.forName(className, false, Library.class.getClassLoader());
            // This module may be on the module path while the library is on the class path.
            Library.class.getModule().addReads(found.getModule());
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }
}
