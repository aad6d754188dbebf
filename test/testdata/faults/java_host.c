// Java finds null references through SIGSEGV. It and Brood each keep their own faults, whichever starts first.
#include <dlfcn.h>
#include <jni.h>

#include "../hosts/fault.h"

static JNIEnv *start_java(const char *library) {
    __typeof__(&JNI_CreateJavaVM) create = dlsym(dlopen(library, RTLD_NOW), "JNI_CreateJavaVM");
    CHECK(create);
    JavaVM *machine;
    JNIEnv *java;
    EQUAL(create(&machine, (void **)&java, &(JavaVMInitArgs){.version = JNI_VERSION_1_8}), JNI_OK);
    return java;
}

static void survive_a_null_reference(JNIEnv *java) {
    jclass string = (*java)->FindClass(java, "java/lang/String");
    jmethodID value_of = (*java)->GetStaticMethodID(java, string, "valueOf", "([C)Ljava/lang/String;");
    (*java)->CallStaticObjectMethod(java, string, value_of, NULL);
    jthrowable thrown = (*java)->ExceptionOccurred(java);
    (*java)->ExceptionClear(java);
    CHECK(thrown && (*java)->IsInstanceOf(java, thrown, (*java)->FindClass(java, "java/lang/NullPointerException")));
}

int main(int count, char **arguments) {
    EQUAL(count, 3);
    JNIEnv *java = strcmp(arguments[2], "first") == 0 ? start_java(arguments[1]) : NULL;
    struct host h = open_reporting_host();
    survive_a_kernel(h);
    java = java ? java : start_java(arguments[1]);
    for (int round = 0; round < 2; round++) {
        survive_a_null_reference(java);
        survive_a_kernel(h);
    }
}
