// SPDX-License-Identifier: GPL-2.0-only
/*
 * A kernel that refuses a route may lack the feature or may be broken, and the errno does not say
 * which. Many kernels keep no copy of their configuration, but the module was compiled with it, so
 * the module can report the options that matter.
 */
#include "config.h"

const char config_text[] =
#ifdef CONFIG_IPV6
	"CONFIG_IPV6=y\n"
#endif
#ifdef CONFIG_IPV6_MODULE
	"CONFIG_IPV6=m\n"
#endif
#ifdef CONFIG_IP_MULTIPLE_TABLES
	"CONFIG_IP_MULTIPLE_TABLES=y\n"
#endif
#ifdef CONFIG_IP_ROUTE_MULTIPATH
	"CONFIG_IP_ROUTE_MULTIPATH=y\n"
#endif
#ifdef CONFIG_IPV6_MULTIPLE_TABLES
	"CONFIG_IPV6_MULTIPLE_TABLES=y\n"
#endif
#ifdef CONFIG_IPV6_SEG6_LWTUNNEL
	"CONFIG_IPV6_SEG6_LWTUNNEL=y\n"
#endif
#ifdef CONFIG_IPV6_SEG6_HMAC
	"CONFIG_IPV6_SEG6_HMAC=y\n"
#endif
#ifdef CONFIG_NET_VRF
	"CONFIG_NET_VRF=y\n"
#endif
#ifdef CONFIG_NET_VRF_MODULE
	"CONFIG_NET_VRF=m\n"
#endif
#ifdef CONFIG_VLAN_8021Q
	"CONFIG_VLAN_8021Q=y\n"
#endif
#ifdef CONFIG_VLAN_8021Q_MODULE
	"CONFIG_VLAN_8021Q=m\n"
#endif
	"";
