/* Runs expat over a HAML file, within limits and without anything from outside it. */
#ifndef FW_FILES_HAML_XML_H
#define FW_FILES_HAML_XML_H

#include "files/haml_walk.h"

/* Reads the open file of walk->problems, to its end or until a problem stops it. */
void fw_haml_read_xml(fw_haml_walk *walk);

#endif
